"""What the training of all the networks has in common."""

import argparse
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file
from tokenizers import Encoding
from torch import Tensor

from penchant.language.hub import model_file
from penchant.language.readers import labels
from penchant.language.readers.network import WORDS, tokenizer
from training.corpus import WEIGHTS
from training.network import OUTPUTS, PRECISION, Network

ROWS, TOKENS = 32, 1400
"""The most of each in a batch."""

Row = TypeVar("Row")
Label = TypeVar("Label")


def batched(
    rows: Sequence[tuple[Encoding, Label]], rng: random.Random
) -> Iterator[list[tuple[Encoding, Label]]]:
    batch: list[tuple[Encoding, Label]] = []
    for row in sorted(rows, key=lambda row: len(row[0]) + rng.uniform(0, 3)):
        batch.append(row)
        if len(batch) % 2 == 0 and (len(batch) == ROWS or len(batch) * len(row[0]) > TOKENS):
            yield batch
            batch = []


def command_line(parser: argparse.ArgumentParser, passes: int) -> argparse.Namespace:
    parser.add_argument("--passes", type=int, default=passes)
    parser.add_argument("--blend", type=float, default=1, help="how far to move from the start")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    return arguments


class Trainee:
    """The base model of a network, with fresh updates and heads."""

    def __init__(self, name: str) -> None:
        base = load_file(model_file(*labels.BASES[name], "model.safetensors"))
        self._words = base[WORDS]
        self.tokenizer = tokenizer()
        self.network = Network(base)

    def run(self, encodings: Sequence[Encoding]) -> dict[str, Tensor]:
        length = max(map(len, encodings))
        ids = torch.tensor([one.ids + [0] * (length - len(one)) for one in encodings])
        with torch.autocast("cpu", enabled=PRECISION is torch.bfloat16):
            outputs = self.network(self._words[ids], (ids != 0).float())
        return {name: output.float() for name, output in zip(OUTPUTS, outputs, strict=True)}

    def fit(
        self,
        passes: list[list[list[Row]]],
        loss_of: Callable[["Trainee", list[Row]], Tensor],
        rate: float,
        blend: float,
    ) -> None:
        """Train, and then keep only the share `blend` of each parameter's change."""
        trainable = [one for one in self.network.parameters() if one.requires_grad]
        start = [one.detach().clone() for one in trainable]
        optimiser = torch.optim.AdamW(trainable, weight_decay=0.0, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, rate, total_steps=sum(map(len, passes)), pct_start=0.08, cycle_momentum=False
        )

        def gradients_of(part: list[Row]) -> tuple[float, Sequence[Tensor | None]]:
            loss = loss_of(self, part)
            return loss.item(), torch.autograd.grad(loss, trainable, allow_unused=True)

        # Half a batch on each core is quicker than both cores on each small product.
        pool = ThreadPoolExecutor(2)
        started = time.monotonic()
        for number, batches in enumerate(passes, 1):
            total = 0.0
            for batch in batches:
                losses, gradients = zip(
                    *pool.map(gradients_of, filter(None, (batch[::2], batch[1::2]))), strict=True
                )
                for parameter, *parts in zip(trainable, *gradients, strict=True):
                    parameter.grad = None if parts[0] is None else sum(parts) / len(parts)
                torch.nn.utils.clip_grad_norm_(trainable, 1.0)
                optimiser.step()
                schedule.step()
                total += sum(losses) / len(losses)
            seconds = time.monotonic() - started
            print(f"pass {number}: loss {total / len(batches):.3f} at {seconds:.0f} s", flush=True)
        for parameter, before in zip(trainable, start, strict=True):
            parameter.data = torch.lerp(before, parameter.data, blend)
