"""A labelled message, and the ways in which one is made from others."""

from dataclasses import dataclass, field, replace

from penchant.language.readers.labels import CLAUSES, STANCES

Span = tuple[int, int, str]


@dataclass
class Example:
    text: str
    flags: set[str]
    spans: list[Span] = field(default_factory=list)
    """Clauses too. A star ends the tag of a span that is about someone else."""
    verdicts: list[tuple[str, str]] = field(default_factory=list)
    asked: str = ""
    asked_spans: list[Span] = field(default_factory=list)
    frame: str = ""
    """If the text is a passage of a longer message, what the reader is told of that."""
    real: bool = False
    """A real message has no labels for the flags of a turn, and not always for a passing wish."""

    @property
    def holds_taste(self) -> bool:
        return any(tag in STANCES for _, _, tag in (*self.own_spans, *self.asked_spans))

    @property
    def own_spans(self) -> list[Span]:
        """Those that are not in someone else's words."""
        quoted = [(start, end) for start, end, tag in self.spans if tag == "quoted"]
        return [span for span in self.spans if not any(a <= span[0] < b for a, b in quoted)]

    @property
    def has_clause(self) -> bool:
        return any(tag in CLAUSES for _, _, tag in self.spans)

    def append(self, other: "Example") -> None:
        self.spans += shifted(other.spans, len(self.text))
        self.text += other.text
        self.flags |= other.flags
        self.real |= other.real

    def stretch(self, start: int, end: int) -> "Example":
        inside = ((max(a, start), min(b, end), tag) for a, b, tag in self.spans)
        spans = shifted([span for span in inside if span[0] < span[1]], -start)
        return replace(self, text=self.text[start:end], spans=spans)


def shifted(spans: list[Span], by: int) -> list[Span]:
    return [(start + by, end + by, tag) for start, end, tag in spans]
