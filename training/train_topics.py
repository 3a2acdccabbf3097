"""Train the network that tells what replaces what: `python -m training.train_topics`."""

import argparse
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Literal

import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn import functional

from penchant.language.readers import labels
from training.corpus import MARKUP, WEIGHTS, Corpus, read_lines
from training.export import export, restore
from training.fitting import Trainee, batched, command_line
from training.messages import parts_of

RATE = 6e-4
PAIRS_FOR_A_SLOT = {"one": 8, "many": 14}
IDLE_SHARE = 0.3
"""How many remembered clauses are also paired with any message at all."""
JOINED = 700
"""How many pairs of clauses each pass joins into one sentence."""
NEW_RULE = (
    *("from now on {}", "From now on, {}.", "{} from now on", "going forward, {}", "Actually, {}"),
    *("new rule: {}", "{}, ok? that's a standing rule", "Change of plan: {}", "please {}", "{}."),
    *("{}, starting today", "oh and {}", "Also {}.", "{} going forward", "in future {}", "{}"),
)

Label = bool | Literal["in part"]
Pair = tuple[str, str, Label]
"""What is remembered, a later message, and whether that replaces it."""


def unmarked(pattern: str) -> list[list[str]]:
    marked = map(parts_of, read_lines(pattern))
    return [[MARKUP.sub(lambda found: found[2] or "", part) for part in row] for row in marked]


def updates(corpus: Corpus) -> Iterator[Pair]:
    rng, lines = corpus.random, read_lines()
    for line in read_lines("topics/replacements.txt"):
        earlier, replacing, others = (part.split(";") for part in line.split("|"))
        for later, replaces in ((replacing, True), (others, False)):
            yield from ((earlier[0].strip(), one.strip(), replaces) for one in rng.sample(later, 2))
    rows = unmarked("topics/updates_*.txt")
    for clause, changing, other in rows:
        yield from ((clause, changing, True), (clause, other, False))
        # Most messages have nothing to do with what is remembered.
        yield clause, rng.choice(rows)[1], False
        if rng.random() < IDLE_SHARE:
            yield clause, corpus.fill(rng.choice(lines)).text[:200], False


def implied() -> Iterator[Pair]:
    """News that ends a thing without naming it, beside like news that does not."""
    for line in read_lines("topics/changes_*.txt"):
        clause, ending, leaving = line.split(" | ")
        yield from ((clause, one, True) for one in ending.split(" ; "))
        yield from ((clause, one, False) for one in leaving.split(" ; "))


def partial() -> Iterator[Pair]:
    """News that ends one of the things in a sentence, beside news that ends them all."""
    for line in read_lines("topics/parts_*.txt"):
        sentence, *fields = line.split(" | ")
        some, every = (field.split(" ; ") if field != "-" else [] for field in fields)
        yield from ((sentence, one, "in part") for one in some)
        yield from ((sentence, one, True) for one in every)


def joined(rng: random.Random) -> Iterator[Pair]:
    """Two clauses as one sentence, with a message about only one of them."""
    files = [unmarked(f"topics/updates_{name}.txt") for name in ("home", "life", "rules", "work")]
    for _ in range(JOINED):
        rows = rng.sample(rng.choice(files), 2)
        first, second = (row[0].rstrip(".!") for row in rows)
        second = second if second.startswith(("I ", "I'")) else second[0].lower() + second[1:]
        sentence = first + rng.choice((" and ", " and ", ", ", ", and ")) + second
        _, changing, other = rng.choice(rows)
        yield (sentence, changing, "in part") if rng.random() < 0.7 else (sentence, other, False)


def rules(rng: random.Random) -> Iterator[Pair]:
    """A rule replaces one on the same matter. That it is called new says nothing of which."""
    rows = (line.split(" | ") for line in read_lines("topics/rules.txt"))
    matters = [(area, settings.split(" ; ")) for area, settings in rows]
    for area, settings in matters:
        others = [one for near, own in matters if near == area and own != settings for one in own]
        for old in settings:
            contrary = rng.choice([one for one in settings if one != old])
            beside, *unrelated = rng.sample(others, 3)
            held = old[0].upper() + old[1:] if rng.random() < 0.5 else old
            yield held, rng.choice(NEW_RULE).format(contrary), True
            yield from ((held, rng.choice(NEW_RULE).format(one), False) for one in unrelated)
            if rng.random() < 0.3:
                both = " and ".join(rng.sample([old, beside], 2))
                yield both, rng.choice(NEW_RULE).format(contrary), "in part"


def confusable() -> Iterator[Pair]:
    """Chance pairs that look like replacements. Most are not."""
    rows = (line.split(" | ") for line in read_lines("topics/confusable.txt"))
    return ((clause, later, replaces == "yes") for replaces, clause, later in rows)


def restatements(rng: random.Random) -> Iterator[Pair]:
    """A second value, with no word of a change. It replaces the first if there can be only one."""
    rows = (line.split(" | ") for line in read_lines("topics/slots.txt"))
    slots = [(count, forms.split(" ; "), values.split(", ")) for count, forms, values in rows]

    def said(forms: list[str], value: str) -> str:
        text = rng.choice(forms).format(value)
        text = text[0].upper() + text[1:] if rng.random() < 0.6 else text
        return text + rng.choice(("", "", ".", "!", " btw"))

    for count, forms, values in slots:
        sharing = [(f, v) for _, f, own in slots if f is not forms for v in own if v in values]
        for _ in range(PAIRS_FOR_A_SLOT[count]):
            old, new = rng.sample(values, 2)
            yield said(forms, old), said(forms, new), count == "one"
        for _ in range(PAIRS_FOR_A_SLOT[count] // 2):
            _, other_forms, other_values = rng.choice([one for one in slots if one[1] is not forms])
            yield (
                said(forms, rng.choice(values)),
                said(other_forms, rng.choice(other_values)),
                False,
            )
        for other_forms, value in rng.sample(sharing, min(len(sharing), 4)):
            yield said(forms, value), said(other_forms, value), False


def loss_of(trainee: Trainee, batch: list[tuple[Encoding, Label]]) -> Tensor:
    """How much is replaced is learned only from the pairs in which something is."""
    logits = trainee.run([encoding for encoding, _ in batch])
    replaces = torch.tensor([bool(label) for _, label in batch]).float()
    in_part = torch.tensor([label == "in part" for _, label in batch]).float()
    loss = functional.binary_cross_entropy_with_logits
    how_much = loss(logits["in_part"], in_part, weight=replaces)
    return loss(logits["replaces"], replaces) + 2 * how_much


def train(
    name: str, start: str, draw: Callable[[Corpus], Iterable[Pair]], arguments: argparse.Namespace
) -> None:
    """Train a network on pairs, from the shipped weights of the network `start`."""
    trainee, corpus, passes = Trainee(name), Corpus(seed=0), []
    restore(trainee.network, WEIGHTS / start)
    for _ in range(arguments.passes):
        rows = [
            (trainee.tokenizer.encode(earlier, labels.replacement(later)), replaces)
            for earlier, later, replaces in draw(corpus)
        ]
        batches = [*batched(rows, corpus.random)]
        passes.append(corpus.random.sample(batches, len(batches)))
    trainee.fit(passes, loss_of, RATE, arguments.blend)
    export(trainee.network, arguments.out / name)


def main() -> None:
    def draw(corpus: Corpus) -> Iterable[Pair]:
        made = (make(corpus.random) for make in (restatements, restatements, joined, rules))
        return chain(updates(corpus), implied(), partial(), confusable(), *made)

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resume", action="store_true", help="start from the shipped weights")
    arguments = command_line(parser, passes=2)
    train("topics", "topics" if arguments.resume else "reader", draw, arguments)


if __name__ == "__main__":
    main()
