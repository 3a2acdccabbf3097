"""Draw one pass of messages: written sentences, real messages, and texts pasted into frames."""

from collections.abc import Iterator, Set
from dataclasses import replace

from penchant.language.readers.context import frame_of, question_in
from penchant.language.readers.passages import PASSAGE, SENTENCE_END
from training.corpus import Corpus, read_lines
from training.examples import Example, shifted

SLOT = "{Q}"
UNMARKED_SHARE = {"laps": 0.4, "ccpe": 0.2, "multiwoz": 0.3}
"""How many of the real messages that hold nothing lasting are in each pass."""
FIRM = ("limit", "never", "need")
FIRM_COPIES = 3
WITH_QUESTION, WITHOUT_QUESTION = 0.25, 0.2
"""How often a written sentence gains an assistant's message, and a real one loses its own."""
STANDS_ALONE = 6
"""In words. A shorter message may take its meaning from the question."""
PASSAGES, MIXTURES = 300, 200
FAMILIAR_SHARE, NEW_COPIES = 0.45, 2
"""If some lines are new to the reader, a pass has this share of the others, and copies of those."""


def parts_of(update: str) -> list[str]:
    """A remembered clause, a marked message that ends it, and a marked message that does not."""
    return [part.strip() for part in update.split("||")]


class Messages:
    def __init__(self, corpus: Corpus, real: list[tuple[str, Example]], new: Set[str]) -> None:
        self._corpus, self._random, self._real = corpus, corpus.random, real
        self._lines, self._frames = read_lines(), read_lines("pasting/frames.txt")
        self._lines += [line for line in self._lines if "foreign" in line.partition("|")[0]] * 2
        self._new = {*new}
        for update in read_lines("topics/updates_*.txt"):
            _, changing, other = parts_of(update)
            flag = "" if "<forget>" in changing else "change"
            self._lines += (both := [f"{flag} | {changing}".strip(), f"| {other}"])
            self._new.update(both if update in new else ())
        self._prose = read_lines("pasting/prose.txt")
        self._clauses = [
            line
            for line in self._lines
            if line.startswith("|") and line.count("|") == 1
            if " >> " not in line and "<quoted>" not in line and "<forget>" not in line
        ]
        self._telling = [line for line in self._clauses if "[" in line or "<" in line]
        answers = [corpus.fill(line) for line in self._lines if " >> " in line]
        answers = [answer for answer in answers if not answer.asked_spans]
        self._questions = [
            example.asked
            for example in (*answers, *(example for _, example in real))
            if example.asked and "quoted" not in {tag for _, _, tag in example.spans}
        ]
        self._choices = [
            answer.asked
            for answer in answers
            if answer.flags & {"any", "none"} or [tag for _, _, tag in answer.spans] == ["want"]
        ]
        self._own_words = [e for _, e in real if e.spans and _stands_alone(e)]

    def written(self) -> Iterator[tuple[str, Example]]:
        """Each line, with an example of it."""
        for line in (one for one in self._lines for _ in range(self._copies(one))):
            example = self._corpus.draw(line, self._clauses)
            if not example.asked and self._random.random() < WITH_QUESTION:
                pool = self._questions if _stands_alone(example) else self._choices
                example.asked = question_in(self._random.choice(pool))
            yield line, example

    def _copies(self, line: str) -> int:
        if line in self._new:
            return NEW_COPIES
        return not self._new or self._random.random() < FAMILIAR_SHARE

    def real(self) -> Iterator[Example]:
        for source, example in self._real:
            if any(tag.rstrip("*") in FIRM for _, _, tag in example.spans):
                copies = FIRM_COPIES
            else:
                lasting = example.holds_taste or example.has_clause
                copies = lasting or self._random.random() < UNMARKED_SHARE[source]
            for _ in range(copies):
                alone = _stands_alone(example) and self._random.random() < WITHOUT_QUESTION
                yield replace(example, asked="") if alone else example

    def pasted(self) -> Iterator[Example]:
        for frame in self._frames:
            example = self._framed(frame, self._random.choice((1, 1, 1, 2, 2, 3, 4)))
            if frame.endswith(("?", ".", '"')) and self._random.random() < 0.4:
                example.text += " "
                example.append(self._corpus.fill(self._random.choice(self._telling)))
            yield example
        for _ in range(MIXTURES):
            yield self._body(self._random.randint(3, 7), quoted=False)
        for _ in range(PASSAGES):
            # Long messages that are the person's own must be as familiar as those that are not.
            frame = self._random.choice([*self._frames, *[f"| {SLOT}"] * (len(self._frames) // 3)])
            yield self._passage(self._framed(frame, 16))

    def _framed(self, frame: str, sentences: int) -> Example:
        example = self._corpus.fill(frame)
        while (at := example.text.find(SLOT)) >= 0:
            quoted = any(a <= at < b and tag == "quoted" for a, b, tag in example.spans)
            body = self._body(sentences, quoted=quoted)
            growth = len(body.text) - len(SLOT)
            example.text = example.text.replace(SLOT, body.text, 1)
            example.spans = [
                (a + growth * (a > at), b + growth * (b > at), tag) for a, b, tag in example.spans
            ]
            if quoted:
                example.spans += shifted([span for span in body.spans if span[2] in FIRM], at)
            else:
                example.spans += shifted(body.spans, at)
                example.flags, example.real = example.flags | body.flags, body.real
        if self._random.random() < 0.3:
            self._corpus.roughen(example)
        return example

    def _body(self, sentences: int, *, quoted: bool) -> Example:
        body = Example("", set())
        while sentences > 0:
            roll = self._random.random()
            if quoted and roll < 0.2:
                part = Example(self._random.choice(self._prose), set())
                sentences -= 2
            elif roll < 0.4:
                part = self._random.choice(self._own_words)
            else:
                lines = self._telling if roll < 0.85 else self._clauses
                part = self._corpus.fill(self._random.choice(lines))
            body.text += self._random.choice("     \n") if body.text else ""
            body.append(part)
            sentences -= 1
        return body

    def _passage(self, message: Example) -> Example:
        """A few sentences from anywhere in a long message."""
        stops = [0, *(gap.end() for gap in SENTENCE_END.finditer(message.text)), len(message.text)]
        first = self._random.choice([0, self._random.randrange(len(stops) - 1)])
        start, end = stops[first], stops[min(first + self._random.randint(2, 7), len(stops) - 1)]
        passage = message.stretch(start, min(end, start + PASSAGE))
        return replace(passage, asked="", frame=frame_of(message.text, start), real=True)


def _stands_alone(example: Example) -> bool:
    return len(example.text.split()) >= STANDS_ALONE and not example.asked_spans
