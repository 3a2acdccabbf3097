"""Train the network that reads hints, on a CPU: `python -m training.train_hints`."""

import argparse
import random

import torch
from torch import Tensor
from torch.nn import functional

from penchant.language.readers.labels import HINT_SCORE, hint_hypothesis
from training.corpus import Corpus, read_lines
from training.export import export
from training.fitting import Trainee, command_line
from training.hint_files import NO_VALUE, Hint, read_hints, values_by_kind

BATCH, VALUES, RATE = 12, 3, 6e-4
FROZEN = 4
"""So many of the lowest layers stay as they are, which saves their backward pass."""
NO_HINTS = 0.1
"""How many of the reader's sentences with no taste in them go with each hint."""
Group = tuple[list[tuple[str, str]], int]
"""A text paired with a few values, and which of them it points to; `VALUES` for none."""


def draw_batches(hints: list[Hint], idle: list[str], rng: random.Random) -> list[list[Group]]:
    values, groups = values_by_kind(hints), []
    blanks = (
        one._replace(value=NO_VALUE, text=rng.choice(idle))
        for one in rng.sample(hints, int(NO_HINTS * len(hints)))
    )
    for hint in (*hints, *blanks):
        own = hint.attribute, hint.value
        rivals = [one for one in values[hint.kind] if one != own]
        # Mostly the same attribute's values, which are the hardest to tell apart.
        rivals.sort(key=lambda one: rng.random() ** 0.15 * (one[0] != own[0]) + rng.random())
        shown = hint.value != NO_VALUE and rng.random() > 0.06
        kind = hint.kind if rng.random() > 0.15 else ""
        text = hint.text.lower().rstrip(".") if rng.random() < 0.1 else hint.text
        pairs = [(text, hint_hypothesis(kind, *one)) for one in ([own] * shown + rivals)[:VALUES]]
        groups.append((pairs, 0 if shown else VALUES))
    groups.sort(key=lambda group: len(group[0][0][0]) + rng.uniform(0, 10))
    batches = [groups[start : start + BATCH] for start in range(0, len(groups), BATCH)]
    return rng.sample(batches, len(batches))


def loss_of(trainee: Trainee, batch: list[Group]) -> Tensor:
    outputs = trainee.run([trainee.tokenizer.encode(*p) for pairs, _ in batch for p in pairs])
    scores = (outputs["verdicts"] @ torch.tensor(HINT_SCORE)).view(-1, VALUES)
    wanted = torch.tensor([place for _, place in batch])
    return functional.cross_entropy(functional.pad(scores, (0, 1)), wanted)


def main() -> None:
    arguments = command_line(argparse.ArgumentParser(description=__doc__), passes=1)
    trainee, corpus, hints = Trainee("hints"), Corpus(seed=0), list(read_hints())
    for module in (trainee.network.input_norm, *trainee.network.layers[:FROZEN]):
        module.requires_grad_(False)
    plain = (corpus.fill(line) for line in read_lines() if not set("[<>") & set(line))
    idle = [one.text for one in plain if len(one.text.split()) > 5]
    passes = [draw_batches(hints, idle, corpus.random) for _ in range(arguments.passes)]
    trainee.fit(passes, loss_of, RATE, arguments.blend)
    export(trainee.network, arguments.out / "hints")


if __name__ == "__main__":
    main()
