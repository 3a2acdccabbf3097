"""Train the local reader on a CPU: `python -m training.train`."""

import random
from collections.abc import Iterator

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor
from torch.nn import functional

from penchant.language.readers import labels
from training.corpus import Corpus, Example, read_lines
from training.export import export
from training.fitting import Trainee, command_line

BATCH = 32
IGNORED = -100
Row = tuple[Encoding, Example | str]
"""A text with its example, or a text-and-option pair with its verdict."""


def draw_batches(corpus: Corpus, lines: list[str], tokenizer: Tokenizer) -> list[list[Row]]:
    """One pass over the lines, in batches of like length and one kind of row."""
    clauses = [line for line in lines if line.startswith("|") and line.count("|") == 1]
    texts: list[Row] = []
    pairs: list[Row] = []
    for line in lines:
        example = corpus.draw(line, clauses)
        texts.append((tokenizer.encode(example.text), example))
        share = 0.45 if line.count("|") == 2 else 0.12 if example.spans else 0.0
        pairs += [
            (tokenizer.encode(example.text, labels.hypothesis(option)), verdict)
            for option, verdict in example.verdicts
            if corpus.random.random() < share
        ]
    batches = [*_batched(texts, corpus.random), *_batched(pairs, corpus.random)]
    corpus.random.shuffle(batches)
    return batches


def _batched(rows: list[Row], rng: random.Random) -> Iterator[list[Row]]:
    rows = sorted(rows, key=lambda row: len(row[0]) + rng.uniform(0, 6))
    return (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))


def loss_of(trainee: Trainee, batch: list[Row]) -> Tensor:
    tags, starts, flags, verdicts = trainee.run([encoding for encoding, _ in batch])
    if isinstance(batch[0][1], str):
        wanted = torch.tensor([labels.VERDICTS.index(str(verdict)) for _, verdict in batch])
        return functional.cross_entropy(verdicts, wanted, label_smoothing=0.03)

    wanted_tags = torch.full(starts.shape, IGNORED)
    wanted_starts, wanted_flags = torch.zeros(starts.shape), torch.zeros(flags.shape)
    for row, (encoding, example) in enumerate(batch):
        assert isinstance(example, Example)
        wanted_tags[row, 1 : len(encoding) - 1] = 0
        for start, end, tag in example.spans:
            inside = [i for i, (a, b) in enumerate(encoding.offsets) if a < end and b > start]
            wanted_tags[row, inside] = labels.TAGS.index(tag)
            wanted_starts[row, inside[:1]] = 1
        for flag in example.flags | ({"taste"} if example.holds_taste else set()):
            wanted_flags[row, labels.FLAGS.index(flag)] = 1
    in_span = (wanted_tags > 0).float()
    per_token = functional.cross_entropy(
        tags.transpose(1, 2), wanted_tags, reduction="none", label_smoothing=0.02
    )
    start_loss = functional.binary_cross_entropy_with_logits(
        starts, wanted_starts, weight=in_span, reduction="sum"
    )
    flag_loss = functional.binary_cross_entropy_with_logits(flags, wanted_flags)
    return ((per_token * (1 + in_span)).sum() + start_loss) / (6 * len(batch)) + 5 * flag_loss


def main() -> None:
    arguments = command_line(__doc__, passes=8)
    trainee, corpus, lines = Trainee(), Corpus(seed=0), read_lines()
    passes = [draw_batches(corpus, lines, trainee.tokenizer) for _ in range(arguments.passes)]
    trainee.fit(passes, loss_of, 1.5e-3)
    export(trainee.network, arguments.out / "reader")


if __name__ == "__main__":
    main()
