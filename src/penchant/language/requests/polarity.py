"""Whether a bound is what a message asks for or what it turns down: "over 150 is too much"."""

import math
from collections.abc import Sequence
from dataclasses import replace

from penchant.domain.constraints import Condition
from penchant.language.readers.base import Judge
from penchant.language.readers.passages import PASSAGE
from penchant.language.readers.thresholds import THRESHOLDS
from penchant.language.requests.conditions import Placed
from penchant.language.requests.message import NEGATOR, Message

MOST_JUDGED = 6


async def as_meant(message: Message, bounds: Sequence[Placed], judge: Judge) -> list[Placed]:
    """The same bounds, with each turned round that the message speaks against."""
    if message.is_fragment or len(message.text) > PASSAGE:
        return list(bounds)
    bare = [bound for _, bound in bounds if _is_bare(bound)][:MOST_JUDGED]
    verdicts = await judge.judge([(message.text, bound.said) for bound in bare])
    turned = {
        bound: _opposite(bound)
        for bound, verdict in zip(bare, verdicts, strict=True)
        if verdict.disliked > THRESHOLDS.turned_down
    }
    return [(start, turned.get(bound, bound)) for start, bound in bounds]


def _is_bare(bound: Condition) -> bool:
    """Whether it has a number and one side, and no "not" or "too" has settled which."""
    said, one_sided = bound.said.lower(), math.isinf(bound.low) != math.isinf(bound.high)
    settled = NEGATOR.search(said) or "too" in said.split()
    return one_sided and any(map(str.isdigit, said)) and not settled


def _opposite(bound: Condition) -> Condition:
    said = f"not {bound.said}"
    if math.isinf(bound.low):
        return replace(bound, said=said, low=math.nextafter(bound.high, math.inf), high=math.inf)
    return replace(bound, said=said, low=-math.inf, high=math.nextafter(bound.low, -math.inf))
