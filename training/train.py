"""Train the local reader on a CPU: `python -m training.train --data FOLDER`."""

import argparse
import random
from pathlib import Path
from typing import Any

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor
from torch.nn import functional

from penchant.language.readers import labels
from penchant.language.readers.context import paired
from training.corpus import WEIGHTS, Corpus, read_lines
from training.examples import Example
from training.export import export, restore
from training.fitting import Trainee, batched, command_line
from training.losses import tagging_loss
from training.messages import Messages
from training.real import read_examples

STATED_SHARE, DERIVED_SHARE = 0.55, 0.1
"""How many of each sort of pair are in a pass."""

Row = tuple[Encoding, Example | str]
"""A text with its example, or a pair with its verdict."""


def draw_batches(messages: Messages, tokenizer: Tokenizer, rng: random.Random) -> list[list[Row]]:
    """One pass, in batches of like length that each train one head."""
    written = list(messages.written())
    examples = [*(example for _, example in written), *messages.real(), *messages.pasted()]
    texts = [(tokenizer.encode(*paired(e.text, e.asked, e.frame)), e) for e in examples]
    verdicts = [
        (tokenizer.encode(example.text, labels.hypothesis(option)), verdict)
        for line, example in written
        if " >> " not in line and (example.holds_taste or "[want" in line or line.count("|") == 2)
        for option, verdict in example.verdicts
        if rng.random() < (STATED_SHARE if line.count("|") == 2 else DERIVED_SHARE)
    ]
    batches = [batch for rows in (texts, verdicts) for batch in batched(rows, rng)]
    return rng.sample(batches, len(batches))


def loss_of(trainee: Trainee, batch: list[Any]) -> Tensor:
    outputs, wanted = trainee.run([encoding for encoding, _ in batch]), [one for _, one in batch]
    if isinstance(wanted[0], Example):
        return tagging_loss(outputs, batch)
    verdicts = torch.tensor([*map(labels.VERDICTS.index, wanted)])
    return functional.cross_entropy(outputs["verdicts"], verdicts, label_smoothing=0.03)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds laps/ and dialogues/")
    parser.add_argument("--resume", action="store_true", help="start from the shipped weights")
    parser.add_argument("--rate", type=float, default=1.5e-3, help="a fifth suits a resumed run")
    parser.add_argument("--new", nargs="*", default=(), help="files to dwell on, when resuming")
    arguments = command_line(parser, passes=8)
    trainee, corpus = Trainee("reader"), Corpus(seed=0)
    if arguments.resume:
        restore(trainee.network, WEIGHTS / "reader")
    new = {line for pattern in arguments.new for line in read_lines(pattern)}
    messages = Messages(corpus, list(read_examples(arguments.data, "training")), new)
    passes = [
        draw_batches(messages, trainee.tokenizer, corpus.random) for _ in range(arguments.passes)
    ]
    trainee.fit(passes, loss_of, arguments.rate, arguments.blend)
    export(trainee.network, arguments.out / "reader")


if __name__ == "__main__":
    main()
