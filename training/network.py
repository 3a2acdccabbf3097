"""The reader's network: DeBERTa-v3 (He et al., 2021) with low-rank updates and a few heads.

The encoder is spelled out because the stock one projects all 512 relative positions in every
layer, which costs several times more than reading a short sentence does.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from penchant.language.readers.labels import CLAUSES, FLAGS, MARKS, MAX_TOKENS, TAGS, VERDICTS

HEAD_WIDTH, LAYERS, RANK = 64, 12, 16
CENTRE = 256
"""The row of the base model's position table that stands for a distance of zero."""
EXACT, FURTHEST = 128, 511
"""Distances between these two share rows of the table, on a logarithmic scale."""
PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
"""Half precision is three times as fast on a CPU that has it, and far slower on any other."""
OUTPUTS = ("tags", "clauses", "marks", "flags", "verdicts", "replaces", "in_part")


class Adapted(nn.Module):
    """A frozen linear layer plus a trainable low-rank update."""

    def __init__(self, base: dict[str, Tensor], name: str) -> None:
        super().__init__()
        self.name = name
        weight = base[f"{name}.weight"].T.contiguous()
        self.weight = nn.Parameter(weight.to(PRECISION), requires_grad=False)
        self.bias = nn.Parameter(base[f"{name}.bias"].clone())
        inputs, outputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(inputs, RANK) / math.sqrt(inputs))
        self.up = nn.Parameter(torch.zeros(RANK, outputs))
        self.merged = False

    def forward(self, x: Tensor) -> Tensor:
        if self.merged:
            return x @ self.weight + self.bias
        rows = x.flatten(0, -2).to(PRECISION)
        y = torch.addmm(self.bias, rows, self.weight)
        return y.addmm_(rows @ self.down, self.up.to(PRECISION)).unflatten(0, x.shape[:-1])


def _norm(base: dict[str, Tensor], name: str) -> nn.LayerNorm:
    parts = {part: base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")}
    norm = nn.LayerNorm(len(parts["bias"]), eps=1e-7)
    norm.load_state_dict(parts)
    return norm


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], name: str) -> None:
        super().__init__()
        self.query = Adapted(base, f"{name}.attention.self.query_proj")
        self.key = Adapted(base, f"{name}.attention.self.key_proj")
        self.value = Adapted(base, f"{name}.attention.self.value_proj")
        self.mix = Adapted(base, f"{name}.attention.output.dense")
        self.mix_norm = _norm(base, f"{name}.attention.output")
        self.widen = Adapted(base, f"{name}.intermediate.dense")
        self.narrow = Adapted(base, f"{name}.output.dense")
        self.narrow_norm = _norm(base, f"{name}.output")
        self.heads = len(self.query.bias) // HEAD_WIDTH

    def forward(
        self, x: Tensor, padding: Tensor, positions: Tensor, near: slice, distance: Tensor
    ) -> Tensor:
        def project(layer: Adapted) -> Tensor:
            # Once exported, the whole table is projected only once, when the graph is loaded.
            return split(layer(positions)[:, near] if layer.merged else layer(positions[:, near]))

        def split(y: Tensor) -> Tensor:
            return y.reshape(y.shape[0], -1, self.heads, HEAD_WIDTH).transpose(1, 2)

        query, key, value = split(self.query(x)), split(self.key(x)), split(self.value(x))
        scores = query @ key.transpose(2, 3)
        index = distance.expand_as(scores)
        to_position = query @ project(self.key).transpose(2, 3)
        from_position = project(self.query) @ key.transpose(2, 3)
        scores = scores + to_position.gather(3, index) + from_position.gather(2, index)
        attention = (scores / math.sqrt(3 * HEAD_WIDTH) + padding).softmax(-1)
        mixed = self.mix((attention @ value).transpose(1, 2).flatten(2))
        x = self.mix_norm(x + mixed)
        fed = self.narrow(functional.gelu(self.widen(x)))
        out: Tensor = self.narrow_norm(x + functional.dropout(fed, 0.1, self.training))
        return out


class Network(nn.Module):
    """Token embeddings in; the logits that `OUTPUTS` names out."""

    def __init__(self, base: dict[str, Tensor]) -> None:
        super().__init__()
        self.input_norm = _norm(base, "deberta.embeddings")
        table = _norm(base, "deberta.encoder")(base["deberta.encoder.rel_embeddings.weight"])
        rows = [CENTRE + _bucket(distance) for distance in range(-MAX_TOKENS, MAX_TOKENS)]
        self.positions = nn.Parameter(table[None, rows].detach().half(), requires_grad=False)
        self.layers = nn.ModuleList(
            Layer(base, f"deberta.encoder.layer.{index}") for index in range(LAYERS)
        )
        self.pool = Adapted(base, "pooler.dense")
        self.width = len(self.pool.bias)
        self.tags = nn.Linear(self.width, len(TAGS))
        self.clauses = nn.Linear(self.width, len(CLAUSES))
        self.marks = nn.Linear(self.width, len(MARKS))
        self.replaces = nn.Linear(self.width, 1)
        self.in_part = nn.Linear(self.width, 1)
        self.flags = nn.Linear(self.width, len(FLAGS))
        self.verdicts = nn.Linear(self.width, len(VERDICTS))
        # Each verdict starts as the nearest of contradiction (0), entailment (1) and neutral (2).
        nearest = [{"none": 2, "maybe": 2, "dislike": 0}.get(verdict, 1) for verdict in VERDICTS]
        self.verdicts.load_state_dict(
            {part: base[f"classifier.{part}"][nearest] for part in ("weight", "bias")}
        )

    def forward(self, embedded: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        length = embedded.shape[1]
        steps = torch.arange(length)
        distance = steps[:, None] - steps[None, :] + length
        positions, near = self.positions.float(), slice(MAX_TOKENS - length, MAX_TOKENS + length)
        padding = (mask[:, None, None, :] - 1) * 1e4
        x = self.input_norm(embedded)
        for layer in self.layers:
            x = layer(x, padding, positions, near, distance)
        mean = (x * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        pooled = functional.gelu(self.pool(x[:, 0]))
        by_token = self.tags(x), self.clauses(x), self.marks(x)
        of_pair = self.verdicts(pooled), self.replaces(pooled)[:, 0], self.in_part(mean)[:, 0]
        return *by_token, self.flags(mean), *of_pair


def _bucket(distance: int) -> int:
    if abs(distance) <= EXACT:
        return distance
    share = math.log(abs(distance) / EXACT) / math.log(FURTHEST / EXACT)
    return int(math.copysign(math.ceil(share * (EXACT - 1)) + EXACT, distance))
