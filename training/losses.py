"""How far the reader's outputs are from the labels of a batch."""

from collections.abc import Iterator, Sequence

import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn import functional

from penchant.language.readers.context import ASKED
from penchant.language.readers.labels import CLAUSES, FLAGS, MARKS, TAGS
from training.examples import Example

UNMARKED = [TAGS.index(tag) for tag in ("outside", "want", "skip")]
"""What a word of a real message may be, if it has no label."""
IN_INSTRUCTION = [at for at, tag in enumerate(TAGS) if tag not in ("limit", "need", "until")]
"""The same for a word of an instruction that has no spans."""
FLAGS_OF_REAL = [FLAGS.index(flag) for flag in ("taste", "foreign")]
SPAN, CLAUSE, OTHER = map(MARKS.index, ("span", "clause", "other"))
TOKENS_PER_ROW, FLAG_WEIGHT, CLAUSE_WEIGHT = 6, 5, 0.8


def tagging_loss(outputs: dict[str, Tensor], batch: Sequence[tuple[Encoding, Example]]) -> Tensor:
    allowed = torch.ones(outputs["tags"].shape, dtype=torch.bool)
    clauses = torch.full(allowed.shape[:2], -100)
    marks, marked = torch.zeros(2, *outputs["marks"].shape)
    flags, flagged = torch.zeros(2, *outputs["flags"].shape)
    for row, (encoding, example) in enumerate(batch):
        last = encoding.n_sequences - 1
        own = [at for at, part in enumerate(encoding.sequence_ids) if part == last]
        clauses[row, own] = 0
        _allow(allowed[row], range(1, len(encoding) - 1) if example.asked else own, [0])
        _allow(allowed[row], own, UNMARKED if example.real else [0])
        spans = list(_tokens(encoding, example, own))
        for inside, tag in (span for span in spans if span[1] in CLAUSES):
            clauses[row, inside] = CLAUSES.index(tag)
            marked[row, inside, CLAUSE], marks[row, inside[:1], CLAUSE] = 1, 1
            if tag == "instruction" and not example.holds_taste:
                _allow(allowed[row], inside, IN_INSTRUCTION)
            elif tag == "quoted":
                _allow(allowed[row], inside, [*range(len(TAGS))])
        for inside, tag in (span for span in spans if span[1] not in CLAUSES):
            _allow(allowed[row], inside, [TAGS.index(tag.rstrip("*"))])
            marked[row, inside, SPAN], marks[row, inside[:1], SPAN] = 1, 1
            marked[row, inside, OTHER], marks[row, inside, OTHER] = 1, tag.endswith("*")
        flagged[row, FLAGS_OF_REAL if example.real else slice(None)] = 1
        for flag in example.flags | ({"taste"} if example.holds_taste else set()):
            flags[row, FLAGS.index(flag)] = 1
    tags = -outputs["tags"].log_softmax(-1).masked_fill(~allowed, -1e4).logsumexp(-1)
    by_token = (
        (tags * (1 + marked[..., SPAN])).sum()
        + CLAUSE_WEIGHT * functional.cross_entropy(outputs["clauses"].mT, clauses, reduction="sum")
        + functional.binary_cross_entropy_with_logits(
            outputs["marks"], marks, weight=marked, reduction="sum"
        )
    )
    by_row = functional.binary_cross_entropy_with_logits(outputs["flags"], flags, weight=flagged)
    return by_token / (TOKENS_PER_ROW * len(batch)) + FLAG_WEIGHT * by_row


def _allow(allowed: Tensor, tokens: Sequence[int], tags: list[int]) -> None:
    allowed[list(tokens)] = torch.isin(torch.arange(len(TAGS)), torch.tensor(tags))


def _tokens(
    encoding: Encoding, example: Example, own: list[int]
) -> Iterator[tuple[list[int], str]]:
    """The tokens of each span, with its tag."""
    offsets = encoding.offsets
    question = range(1, own[0] - 1) if example.asked and own else ()
    parts = (own, example.spans, 0), (question, example.asked_spans, len(ASKED))
    for tokens, spans, shift in parts:
        for start, end, tag in spans:
            yield (
                [
                    t
                    for t in tokens
                    if offsets[t][0] < end + shift and offsets[t][1] > start + shift
                ],
                tag,
            )
