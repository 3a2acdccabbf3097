"""Parse the labelled sentences and draw varied examples from them."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from penchant.language.readers.labels import FLAGS, STANCES, STAND_INS, TAGS, VERDICTS

HERE = Path(__file__).parent
MARKUP = re.compile(r"\[(\w+) ([^\]]+)\]|\{([A-Z])\}")
OPENERS = ("Honestly, ", "Well, ", "Oh, ", "To be honest ", "By the way, ", "FYI ", "Hmm, ", "So ")
TAG_VERDICTS = {
    **dict.fromkeys(("love", "need"), "love"),
    **dict.fromkeys(("like", "want"), "like"),
    **dict.fromkeys(("fine", "lift"), "fine"),
    **dict.fromkeys(("less", "dislike", "limit", "never", "skip"), "dislike"),
}


@dataclass
class Example:
    text: str
    flags: set[str]
    spans: list[tuple[int, int, str]] = field(default_factory=list)
    verdicts: list[tuple[str, str]] = field(default_factory=list)

    @property
    def holds_taste(self) -> bool:
        """A bound within a request is for that request."""
        passing = {"max", "min"} if "request" in self.flags else set()
        return any(tag in STANCES and tag not in passing for _, _, tag in self.spans)


def read_lines() -> list[str]:
    files = sorted((HERE / "sentences").glob("*.txt"))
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
            example.spans = [(a + len(opener), b + len(opener), t) for a, b, t in example.spans]
            example.text = opener + example.text
        self._add_verdicts(example, rivals)
        self._roughen(example)
        return example

    def _fill(self, line: str, rivals: dict[str, list[str]]) -> Example:
        flags, template, *rest = (part.strip() for part in line.split("|"))
        example = Example("", set(flags.split()))
        # With other things in their place, only the turn of phrase is left to tell the stance.
        swap = not rest and "[need" not in template and self.random.random() < 0.2
        end = 0
        for match in MARKUP.finditer(template):
            example.text += template[end : match.start()]
            end = match.end()
            tag, body, slot = match.groups()
            if slot:
                example.text += self._filler(slot, rivals)
                continue
            count = self.random.randint(1, 3) if body == "L" else 1
            conjunction = self.random.choice([" and ", " or "])
            for index in range(count):
                if index:
                    example.text += conjunction if index == count - 1 else ", "
                slot = "X" if body == "L" or (swap and tag in TAG_VERDICTS) else body
                words = self._filler(slot, rivals) if slot in self.families else body
                if slot == "X" and self._takes_article(example.text, words):
                    example.text += "the "
                example.spans.append((len(example.text), len(example.text) + len(words), tag))
                example.text += words
        example.text += template[end:]
        example.text = example.text[0].upper() + example.text[1:]
        for pair in rest[0].split(";") if rest and rest[0] else []:
            option, _, verdict = pair.strip().rpartition("=")
            option = MARKUP.sub(lambda match: self._filler(match.group(3), rivals), option)
            example.verdicts.append((option, verdict))
        unknown = (
            (example.flags - set(FLAGS))
            | ({tag for _, _, tag in example.spans} - set(TAGS))
            | ({verdict for _, verdict in example.verdicts} - set(VERDICTS))
        )
        if unknown:
            raise ValueError(f"Unknown labels {sorted(unknown)} in: {line}")
        return example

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
            first.text = first.text[:-1] + self.random.choice([", and", ", but", ";", ","])
            if not second.text.startswith(("I ", "I'")):
                second.text = second.text[0].lower() + second.text[1:]
        shift = len(first.text) + 1
        first.text += " " + second.text
        first.flags |= second.flags
        first.spans += [(a + shift, b + shift, tag) for a, b, tag in second.spans]

    def _add_verdicts(self, example: Example, rivals: dict[str, list[str]]) -> None:
        """Derive option verdicts from the spans, and from rivals that the text leaves out."""
        if any(tag in ("limit", "never", "need") for _, _, tag in example.spans):
            unrelated = self._filler(self.random.choice("TUU"), {})
            example.verdicts += [(unrelated, "none")] * bool(example.verdicts)
        if example.verdicts:
            if self.random.random() < 0.4:
                example.verdicts.append((self._filler("Z", {}), "none"))
            return
        for start, end, tag in example.spans:
            if tag in TAG_VERDICTS and example.text[start:end].lower() not in STAND_INS:
                option = example.text[start:end]
                if self.random.random() < 0.3:
                    option = f"{self._filler('K', {})} with {option}"
                example.verdicts.append((option, TAG_VERDICTS[tag]))
        unnamed = rivals.get("X") or rivals.get("F") or [self._filler("T", {})]
        example.verdicts.append((unnamed[-1], "none"))

    def _roughen(self, example: Example) -> None:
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
