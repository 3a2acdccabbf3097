"""Parse the labelled sentences and draw varied examples from them."""

import random
import re
from collections import defaultdict
from pathlib import Path

from penchant.language.readers.labels import CLAUSES, FLAGS, STAND_INS, TAGS, VERDICTS
from training.examples import Example, shifted

HERE = Path(__file__).parent
WEIGHTS = HERE.parent / "src" / "penchant" / "language" / "readers" / "weights"
MARKUP = re.compile(
    rf"\[((?:{'|'.join(TAGS)})\*?) ([^\]]+)\]|\{{([A-Z])\}}|<(/?(?:{'|'.join(CLAUSES)}))>"
)
JOINTS = (", and", ", but", ";", ",", "", "")
OWNER = re.compile(r"(?:my|our) (?=\w)")
OPENERS = ("Honestly, ", "Well, ", "Oh, ", "To be honest ", "By the way, ", "FYI ", "Hmm, ", "So ")
TAG_VERDICTS = {
    **dict.fromkeys(("love", "need"), "love"),
    **dict.fromkeys(("like", "want"), "like"),
    **dict.fromkeys(("fine", "lift"), "fine"),
    **dict.fromkeys(("less", "dislike", "limit", "never", "skip"), "dislike"),
}


def read_lines(pattern: str = "sentences/*.txt") -> list[str]:
    files = sorted(HERE.glob(pattern))
    return [
        line
        for file in files
        for line in file.read_text(encoding="utf-8").splitlines()
        if line.strip()
    ]


class Corpus:
    """Fills the slots of labelled lines, and roughens them as typing does."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.families: dict[str, list[list[str]]] = defaultdict(list)
        for line in (HERE / "fillers.txt").read_text(encoding="utf-8").splitlines():
            slot, _, words = line.partition(": ")
            self.families[slot].append(words.split(", "))
        self.families["X"] += self.families["F"] + [list(STAND_INS)] * 12

    def fill(self, line: str) -> Example:
        return self._fill(line, {})

    def draw(self, line: str, others: list[str]) -> Example:
        """An example of `line`, at times followed by one of `others` as a further clause."""
        rivals: dict[str, list[str]] = {}
        example = self._fill(line, rivals)
        while self.random.random() < 0.2 and len(example.text) < 110 and example.spans:
            self._join(example, self._fill(self.random.choice(others), rivals))
        if self.random.random() < 0.1 and "foreign" not in example.flags:
            opener = self.random.choice(OPENERS)
            example.spans = shifted(example.spans, len(opener))
            example.text = opener + example.text
        self._add_verdicts(example, rivals)
        self.roughen(example)
        return example

    def _fill(self, line: str, rivals: dict[str, list[str]]) -> Example:
        flags, template, *rest = (part.strip() for part in line.split("|"))
        asked, _, template = template.replace("\\n", "\n").rpartition(" >> ")
        # With other things in their place, only the turn of phrase is left to tell the stance.
        swap = not (rest or asked or "[need" in template) and self.random.random() < 0.2
        example, question = self._parse(template, rivals, swap=swap), self._parse(asked, rivals)
        example.flags, example.asked = set(flags.split()), question.text
        example.asked_spans = question.spans
        example.text = example.text[0].upper() + example.text[1:]
        if "request" in example.flags:
            # A bound within a request is for that request.
            example.spans = [span for span in example.spans if span[2] not in ("max", "min")]
        for pair in rest[0].split(";") if rest and rest[0] else []:
            option, _, verdict = pair.strip().rpartition("=")
            option = MARKUP.sub(lambda match: self._filler(match.group(3), rivals), option)
            example.verdicts.append((option, verdict))
        verdicts = {verdict for _, verdict in example.verdicts}
        if unknown := (example.flags - set(FLAGS)) | (verdicts - set(VERDICTS)):
            raise ValueError(f"Unknown labels {sorted(unknown)} in: {line}")
        return example

    def _parse(self, template: str, rivals: dict[str, list[str]], *, swap: bool = False) -> Example:
        example, end, opened = Example("", set()), 0, {}
        for match in MARKUP.finditer(template):
            example.text += template[end : match.start()]
            end = match.end()
            tag, body, slot, clause = match.groups()
            if slot:
                example.text += self._filler(slot, rivals) if slot in self.families else match[0]
            elif clause and clause.startswith("/"):
                example.spans.append((opened.pop(clause[1:]), len(example.text), clause[1:]))
            elif clause:
                opened[clause] = len(example.text)
            else:
                self._add_spans(example, tag, "X" if swap and tag in TAG_VERDICTS else body, rivals)
        example.text += template[end:]
        return example

    def _add_spans(
        self, example: Example, tag: str, body: str, rivals: dict[str, list[str]]
    ) -> None:
        count, slot = (self.random.randint(1, 3), "X") if body == "L" else (1, body)
        conjunction = self.random.choice([" and ", " or "])
        for index in range(count):
            if index:
                example.text += conjunction if index == count - 1 else ", "
            words = self._filler(slot, rivals) if slot in self.families else body
            if slot == "X" and self._takes_article(example.text, words):
                example.text += "the "
            start = len(example.text) + len(owner[0] if (owner := OWNER.match(words)) else "")
            example.text += words
            example.spans.append((start, len(example.text), tag))

    def _takes_article(self, before: str, words: str) -> bool:
        near = {*before.lower().split()[-1:], words.split()[0]}
        return self.random.random() < 0.2 and not near & {"the", "a", "an", "no", "my", "more"}

    def _filler(self, slot: str, rivals: dict[str, list[str]]) -> str:
        if not rivals.get(slot):
            family = self.random.choice(self.families[slot])
            rivals[slot] = self.random.sample(family, len(family))
        return rivals[slot].pop()

    def _join(self, first: Example, second: Example) -> None:
        if self.random.random() < 0.4 and first.text.endswith("."):
            first.text = first.text[:-1] + self.random.choice(JOINTS)
            if not second.text.startswith(("I ", "I'")):
                second.text = second.text[0].lower() + second.text[1:]
        first.text += " "
        first.append(second)

    def _add_verdicts(self, example: Example, rivals: dict[str, list[str]]) -> None:
        """Derive option verdicts from the spans, and from rivals that the text leaves out."""
        if any(tag in ("limit", "never", "need") for _, _, tag in example.spans):
            unrelated = self._filler(self.random.choice("TUU"), {})
            example.verdicts += [(unrelated, "none")] * bool(example.verdicts)
        if example.verdicts:
            if self.random.random() < 0.4:
                example.verdicts.append((self._filler("Z", {}), "none"))
            return
        for start, end, tag in example.own_spans:
            if tag in TAG_VERDICTS and example.text[start:end].lower() not in STAND_INS:
                option = example.text[start:end]
                if self.random.random() < 0.3:
                    option = f"{self._filler('K', {})} with {option}"
                example.verdicts.append((option, TAG_VERDICTS[tag]))
        unnamed = rivals.get("X") or rivals.get("F") or [self._filler("T", {})]
        example.verdicts.append((unnamed[-1], "none"))

    def roughen(self, example: Example) -> None:
        """Change case, stops and letters without moving any span."""
        text, roll = example.text, self.random.random()
        if roll < 0.25:
            text = text.lower().rstrip(".")
        elif roll < 0.35:
            text = text.rstrip(".")
        elif roll < 0.39:
            text = text.rstrip(".") + "!" * self.random.randint(1, 3)
        at = self.random.randrange(len(text))
        if self.random.random() < 0.08 and len(text) > 20 and text[at : at + 2].isalpha():
            text = text[:at] + text[at : at + 2][::-1] + text[at + 2 :]
        example.text = text
