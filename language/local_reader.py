"""The reader that needs no key: a small network tags what is liked, disliked and ruled out."""

import re
import textwrap
import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from anyio import to_thread
from cachetools import LRUCache

from penchant.beliefs.evidence import Claim, Stance
from penchant.language.labels import FLAGS, STANCES, TAGS, hypothesis
from penchant.language.network import Chances, Output, network
from penchant.language.reader import Reading, Verdict

PASSAGE = 240
"""Characters read at once: enough for "Coffee? Never again.", few enough to stay accurate."""
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\s*\n\s*")
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")

MEANINGS = {
    "love": Stance.FAVOURITE,
    "like": Stance.LIKED,
    "fine": Stance.FINE,
    "less": Stance.LESSER,
    "dislike": Stance.DISLIKED,
    "limit": Stance.HARD_LIMIT,
    "never": Stance.HARD_LIMIT,
    "need": Stance.REQUIRED,
    "lift": Stance.LIFTED,
    "max": Stance.AT_MOST,
    "min": Stance.AT_LEAST,
    "want": Stance.FAVOURITE,
    "skip": Stance.DISLIKED,
}
SIDES = (
    ("love", "like", "fine", "need", "want", "lift"),
    ("less", "dislike", "limit", "never", "skip"),
    ("max",),
    ("min",),
    ("when",),
)
"""Tags that mean nearly the same. The side is settled first, and its total is how sure it is."""
SURE_TO_LIFT = 0.8


class Span(NamedTuple):
    start: int
    end: int
    tag: str
    sure: float


class LocalReader:
    def __init__(self) -> None:
        self._readings: LRUCache[str, Reading] = LRUCache(10_000)
        self._verdicts: LRUCache[tuple[str, str], Verdict] = LRUCache(50_000)
        self._lock = threading.Lock()

    async def read(self, text: str) -> Reading:
        with self._lock:
            reading = self._readings.get(text)
        if reading is None:
            reading = await to_thread.run_sync(_read, text)
            with self._lock:
                self._readings[text] = reading
        return reading

    async def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        with self._lock:
            known = {pair: self._verdicts[pair] for pair in pairs if pair in self._verdicts}
        if missing := sorted(set(pairs) - known.keys()):
            fresh = dict(zip(missing, await to_thread.run_sync(_judge, missing), strict=True))
            with self._lock:
                self._verdicts.update(fresh)
            known |= fresh
        return [known[pair] for pair in pairs]

    def clear(self) -> None:
        with self._lock:
            self._readings.clear()
            self._verdicts.clear()


def _judge(pairs: list[tuple[str, str]]) -> list[Verdict]:
    outputs = network().run([(quote, hypothesis(option)) for quote, option in pairs])
    return [Verdict(*output.verdicts[1:].tolist()) for output in outputs]


def _read(text: str) -> Reading:
    passages = list(_passages(text))
    claims: list[Claim] = []
    flags = dict.fromkeys(FLAGS, 0.0)
    outputs = network().run([(_plain(passage), None) for passage in passages])
    for passage, output in zip(passages, outputs, strict=True):
        own = dict(zip(FLAGS, output.flags.tolist(), strict=True))
        if own["foreign"] > 0.5 or not _mostly_latin(passage):
            flags["foreign"] = 1.0
            continue
        flags = {name: max(flags[name], own[name]) for name in FLAGS}
        claims += _claims(passage, list(_spans(passage, output)), own["taste"])
    return Reading(
        text=text,
        claims=tuple(claims),
        request=flags["request"] > 0.5,
        agrees=flags["yes"] > flags["no"] if max(flags["yes"], flags["no"]) > 0.4 else None,
        indifferent=flags["any"] > 0.5,
        wants_none=flags["none"] > 0.5,
        one_off=flags["once"] > 0.5,
        change=flags["change"] > 0.5,
        unreadable=flags["foreign"] > 0.5,
    )


def _mostly_latin(passage: str) -> bool:
    letters = [character for character in passage if character.isalpha()]
    return 2 * sum(ord(letter) < 0x250 for letter in letters) >= len(letters)


def _passages(text: str) -> Iterator[str]:
    """Runs of whole sentences, each a stretch of `text` itself."""
    start = end = 0
    for stop, resume in [*(gap.span() for gap in SENTENCE_END.finditer(text)), (len(text),) * 2]:
        if stop - start > PASSAGE and end > start:
            yield from _wrapped(text[start:end])
            start = end
        end = resume
    yield from _wrapped(text[start:])


def _wrapped(passage: str) -> list[str]:
    return textwrap.wrap(passage.strip(), 400, replace_whitespace=False, expand_tabs=False)


def _plain(passage: str) -> str:
    """The passage as the network knows text, with every character still in its place."""
    plain = passage.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    calm = plain.capitalize()
    return calm if plain.isupper() and len(calm) == len(plain) > 3 else plain


def _spans(passage: str, output: Output) -> Iterator[Span]:
    """Group tokens into words, and neighbouring tagged words into spans."""
    offsets = output.encoding.offsets
    words: list[list[int]] = []
    for index in range(1, len(offsets) - 1):
        start = offsets[index][0]
        if words and passage[max(start - 1, 0) : start + 1].isalnum():
            words[-1].append(index)
        else:
            words.append([index])
    runs: list[list[int]] = [[]]
    for tokens in words:
        inside = output.tags[tokens, 0].mean() < 0.5
        if runs[-1] and (not inside or output.starts[tokens[0]] > 0.5):
            runs.append([])
        if inside:
            runs[-1] += tokens
    for run in filter(None, runs):
        start, end = offsets[run[0]][0], offsets[run[-1]][1]
        subject = passage[start:end].strip(' \t\n,.;:!?"')
        if any(character.isalnum() for character in subject):
            start = passage.index(subject, start)
            yield Span(start, start + len(subject), *_tag(output.tags[run].mean(axis=0)))


def _tag(chances: Chances) -> tuple[str, float]:
    by_tag = dict(zip(TAGS, chances.tolist(), strict=True))
    side = max(SIDES, key=lambda tags: sum(by_tag[tag] for tag in tags))
    lasting = [tag for tag in side if tag in STANCES]
    passing = [tag for tag in side if tag not in STANCES]
    group = max(lasting, passing, key=lambda tags: sum(by_tag[tag] for tag in tags))
    tag = max(group, key=by_tag.__getitem__)
    if tag == "dislike" and by_tag["limit"] + by_tag["never"] > by_tag[tag]:
        tag = max("limit", "never", key=by_tag.__getitem__)
    if tag == "lift" and by_tag[tag] < SURE_TO_LIFT:
        tag = "fine"
    return tag, float(np.round(sum(by_tag[tag] for tag in side), 2))


def _claims(passage: str, spans: list[Span], taste: float) -> Iterator[Claim]:
    situations = [span for span in spans if span.tag == "when"]
    for start, end, tag, sure in spans:
        if tag == "when" or sure < 0.5:
            continue
        stance, number = MEANINGS[tag], NUMBER.search(passage, start, end)
        if stance.bound and not number:
            continue
        when = min(situations, key=lambda s: max(s.start - end, start - s.end), default=None)
        if when and SENTENCE_END.search(passage, min(end, when.end), max(start, when.start) + 1):
            when = None
        if tag in STANCES and taste < 0.5 and not stance.firm:
            continue
        yield Claim(
            subject=passage[start:end],
            stance=stance,
            quote=passage,
            start=start,
            sure=sure,
            when=passage[when.start : when.end] if when and tag in STANCES else None,
            lasting=tag in STANCES,
            by_choice=tag == "never",
            number=float(number.group().replace(",", "")) if number and stance.bound else None,
        )
