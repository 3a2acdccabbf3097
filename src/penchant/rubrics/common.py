"""The criteria that people can have in common: those with no words of anyone's in them."""

from collections.abc import Mapping

from penchant.beliefs.crowd import agreed
from penchant.beliefs.standards import Held, Standards, standard_id
from penchant.rubrics.criteria import standard
from penchant.rubrics.measures import DEVICES
from penchant.rubrics.rules import Rule

BORROWED = 0.5
RIVALS = [
    [standard(str(Rule(device, side, side)), "") for side in (False, True)] for device in DEVICES
]
IDS = [standard_id(one) for pair in RIVALS for one in pair]


def borrowed(counts: Mapping[str, int], own: Standards, context: str) -> list[Held]:
    """What others agree on, in matters where the person has shown nothing."""
    return [
        Held(one, BORROWED, ())
        for pair in RIVALS
        for one, other in (pair, pair[::-1])
        if agreed(counts.get(standard_id(one), 0), counts.get(standard_id(other), 0))
        if not own.knows_of(context, one.matter)
    ]
