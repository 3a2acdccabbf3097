"""Train the network that tells what is to be forgotten: `python -m training.train_erasures`."""

import argparse
import re
from collections.abc import Iterator

from penchant.language.readers.claims import QUOTE
from penchant.language.readers.labels import CLAUSES
from penchant.pipeline.forget_requests import OF_MEMORY
from training.corpus import Corpus, read_lines
from training.fitting import command_line
from training.train_topics import Pair, train, unmarked

RARER = 0.3
"""The share of the written rows that also give the less usual sorts of pair."""
UNPUNCTUATED, SHOUTED = 0.3, 0.03
CHANGES, FRAMED = 300, 900
"""How many pieces of news, and how many clauses put into a frame, each pass has."""
TASTES = "I like ", "I dislike ", "I prefer "


def written(corpus: Corpus) -> Iterator[Pair]:
    """Wishes to forget, beside words that only sound like one."""
    rng, tasks = corpus.random, read_lines("sentences/not_forgetting.txt")
    rows = [line.split(" | ") for line in read_lines("topics/erasures_*.txt")]
    for thing, asking, not_asking, nearby in rows:
        wishes, others = asking.split(" ; "), not_asking.split(" ; ")
        yield from ((thing, one, True) for one in wishes)
        yield from ((thing, one, False) for one in others)
        yield nearby, rng.choice(wishes), False
        if rng.random() < RARER:
            yield rng.choice(rows)[0], rng.choice(wishes), False
            yield thing, corpus.fill(rng.choice(tasks)).text, False
            # The reader may take the whole message for a fact.
            wish = rng.choice(wishes)
            yield wish, wish, True
            yield from ((one, one, False) for one in others[3:])


def borrowed(corpus: Corpus) -> Iterator[Pair]:
    """From the rows on replacements. News of a change ends a thing, but does not erase it."""
    rng, changes = corpus.random, unmarked("topics/updates_[hlw]*.txt")
    for thing, wish, other in unmarked("topics/updates_forget.txt"):
        yield from ((thing, wish, True), (thing, other, False))
    yield from ((thing, change, False) for thing, change, _ in rng.sample(changes, CHANGES))
    frames = [line.split(" | ") for line in read_lines("topics/erasing_frames.txt")]
    for thing, *_ in rng.sample(unmarked("topics/updates_*.txt"), FRAMED):
        asks, frame = rng.choice(frames)
        yield thing, frame.format(thing.rstrip(".")), asks == "yes"


def ordinary(corpus: Corpus) -> Iterator[Pair]:
    """The reader's sentences that ask for no erasure, each beside what it tells of."""
    rng = corpus.random
    lines = [line for line in read_lines() if "<forget>" not in line and "<retraction>" not in line]
    alike = [line for line in lines if OF_MEMORY.search(line)]
    asides = read_lines("topics/asides_on_memory.txt")
    for line in (*alike, *rng.sample(lines, len(alike))):
        example = corpus.fill(line)
        things = [
            example.text[start:end]
            if tag in CLAUSES
            else rng.choice(TASTES) + example.text[start:end]
            for start, end, tag in example.spans
        ]
        thing, text = rng.choice(things or [example.text])[:QUOTE], example.text[:QUOTE]
        parts = [text] if OF_MEMORY.search(text) else rng.sample([text, rng.choice(asides)], 2)
        yield thing, " ".join(parts), False


def draw(corpus: Corpus) -> Iterator[Pair]:
    for thing, message, erases in (*written(corpus), *borrowed(corpus), *ordinary(corpus)):
        roll = corpus.random.random()
        typed = re.sub(r"[.,?!']", "", message.lower()) if roll < UNPUNCTUATED else message
        yield thing, typed.upper() if roll < SHOUTED else typed, erases


if __name__ == "__main__":
    arguments = command_line(argparse.ArgumentParser(description=__doc__), passes=3)
    train("erasures", "topics", draw, arguments)
