"""What the training of both networks has in common."""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from penchant.language.readers import labels
from training.network import Network

Batch = TypeVar("Batch")


def command_line(description: str | None, passes: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--passes", type=int, default=passes)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("src/penchant/language/readers/weights"))
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(arguments.threads)
    return arguments


class Trainee:
    """The base model, with fresh updates and heads."""

    def __init__(self) -> None:
        def download(name: str) -> str:
            return str(hf_hub_download(labels.BASE_MODEL, name, revision=labels.BASE_REVISION))

        base = load_file(download("model.safetensors"))
        self._words = base["deberta.embeddings.word_embeddings.weight"]
        self.tokenizer = Tokenizer.from_file(download("tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(labels.MAX_TOKENS)
        self.network = Network(base)

    def run(self, encodings: Sequence[Encoding]) -> list[Tensor]:
        length = max(map(len, encodings))
        ids = torch.tensor([one.ids + [0] * (length - len(one)) for one in encodings])
        with torch.autocast("cpu", torch.bfloat16):
            outputs = self.network(self._words[ids], (ids != 0).float())
        return [output.float() for output in outputs]

    def fit(
        self, passes: list[list[Batch]], loss_of: Callable[["Trainee", Batch], Tensor], rate: float
    ) -> None:
        trainable = [one for one in self.network.parameters() if one.requires_grad]
        optimiser = torch.optim.AdamW(trainable, weight_decay=0.0, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, rate, total_steps=sum(map(len, passes)), pct_start=0.08, cycle_momentum=False
        )
        started = time.monotonic()
        for number, batches in enumerate(passes, 1):
            total = 0.0
            for batch in batches:
                loss = loss_of(self, batch)
                optimiser.zero_grad()
                torch.autograd.backward(loss)
                torch.nn.utils.clip_grad_norm_(trainable, 1.0)
                optimiser.step()
                schedule.step()
                total += loss.item()
            seconds = time.monotonic() - started
            print(f"pass {number}: loss {total / len(batches):.3f} at {seconds:.0f} s", flush=True)
