"""The parts of a message that its form marks as someone else's: quotes, code and mail."""

import re
from collections.abc import Iterable, Iterator
from email.parser import HeaderParser
from itertools import accumulate

from markdown_it import MarkdownIt

from penchant.language.readers.passages import Stretch

GAP = " [...] "
HEADERS_WITHIN = 2_000
SENDER = re.compile(r"^From:", re.MULTILINE)
PARAGRAPH_END = re.compile(r"\n\s*\n(?=\S)")
# People indent their own words too, so only a fence marks code.
_markdown = MarkdownIt("zero").enable(["blockquote", "fence"])


def quoted_parts(text: str) -> list[Stretch]:
    """In order, and with none overlapping."""
    if "\n" not in text and not text.lstrip().startswith(">"):
        return []
    return merged([*_in_markdown(text), *_in_mail(text)])


def pieces(text: str) -> list[Stretch]:
    """What is to be read apart. Read beside a marked quote, their own words pass for more of it.

    A mail has no mark at its end, so a message with one is read whole.
    """
    quoted = quoted_parts(text)
    return between(text, quoted) if quoted and not any(_in_mail(text)) else [(0, len(text))]


def collapsed(text: str) -> str:
    """With a quote of one line in place of each quoted part, so that its form still shows."""
    own = (text[start:end].strip() for start, end in between(text, quoted_parts(text)))
    return f"\n\n> {GAP.strip()}\n\n".join(own)


def merged(parts: Iterable[Stretch]) -> list[Stretch]:
    joined: list[Stretch] = []
    for start, end in sorted(parts):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def between(text: str, parts: list[Stretch]) -> list[Stretch]:
    """The stretches of `text` that are in none of `parts`, if they hold anything."""
    edges = [0, *(edge for part in parts for edge in part), len(text)]
    rest = zip(edges[::2], edges[1::2], strict=True)
    return [(start, end) for start, end in rest if any(map(str.isalnum, text[start:end]))]


def without(text: str, parts: list[Stretch]) -> str:
    """`text`, with a mark in place of each of `parts` that stands between its words."""
    return GAP.join(text[start:end].strip() for start, end in between(text, parts))


def shortened(text: str, longest: int) -> str:
    """People put their own words before or after what they paste, so the middle goes."""
    half = (longest - len(GAP)) // 2
    return text if len(text) <= longest else f"{text[:half]}{GAP}{text[-half:]}"


def _in_markdown(text: str) -> Iterator[Stretch]:
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", text)
    starts = [0, *accumulate(map(len, lines))]
    for token in _markdown.parse(text):
        if token.map and token.level == 0 and token.type in ("fence", "blockquote_open"):
            # Markdown counts an answer on the very next line as part of the quote.
            own = range(*token.map)
            marked = (n for n in own if token.type == "fence" or lines[n].lstrip()[:1] == ">")
            yield from ((starts[number], starts[number + 1]) for number in marked)


def _in_mail(text: str) -> Iterator[Stretch]:
    """From a mail's headers on. A last paragraph may be the person's again, so it is read."""
    for sender in SENDER.finditer(text):
        start = sender.start()
        block = text[start : start + HEADERS_WITHIN].partition("\nFrom:")[0]
        if "Subject" in HeaderParser().parsestr(block):
            breaks = [gap.end() for gap in PARAGRAPH_END.finditer(text, start)]
            yield start, breaks[-1] if len(breaks) > 1 else len(text)
            return
