"""An answer that names no value, and tells of a habit or a circumstance that calls for one."""

from collections.abc import Mapping, Sequence

import numpy as np

from penchant.beliefs.evidence import Claim, Stance
from penchant.beliefs.options import Trait, Value
from penchant.beliefs.words import stems
from penchant.language.embedder import Embedder
from penchant.language.linking import phrase
from penchant.language.reader import Judge

FEWEST_WORDS = 8
MOST_VALUES = 12
VERDICT_WEIGHT, TEMPERATURE = 0.2, 0.05
NO_HINT = 0.15
"""The score at which it is as likely that the answer points to none of the values."""
SAME_SORT = 0.45
LEAST_CHANCE = 0.2


async def hinted(
    text: str,
    claims: Sequence[Claim],
    traits: Mapping[Value, Trait],
    judge: Judge,
    embedder: Embedder,
) -> list[Claim] | None:
    """Claims on the values that `text` points to. None if `claims` speak of values by name.

    `traits` are the values of the attribute that was asked about.
    """
    said = set(stems(text))
    if len(stems(text)) < FEWEST_WORDS or len(traits) < 2:
        return None
    phrases = {value: phrase(value, trait) for value, trait in traits.items()}
    vectors = await embedder.embed([text, *phrases.values(), *(claim.subject for claim in claims)])
    for claim, value in ((claim, claim.value) for claim in claims if claim.value):
        named = value in traits and said.issuperset(stems(traits[value].words))
        alike = np.mean([vectors[claim.subject] @ vectors[one] for one in phrases.values()])
        if named or claim.stance.bound or alike > SAME_SORT:
            return None
    likeness = {value: float(vectors[text] @ vectors[one]) for value, one in phrases.items()}
    values = sorted(likeness, key=likeness.__getitem__, reverse=True)[:MOST_VALUES]
    verdicts = await judge.judge([(text, phrases[value]) for value in values])
    scores = [
        likeness[v] + VERDICT_WEIGHT * one.favoured for v, one in zip(values, verdicts, strict=True)
    ]
    odds = np.exp((np.array([*scores, NO_HINT]) - max(scores)) / TEMPERATURE)
    return [
        Claim(
            subject=traits[value].words,
            stance=Stance.FAVOURITE,
            quote=text,
            value=value,
            # As sure as makes a value that was one of five as likely as this.
            sure=round(1 - (1 + 4 * chance / (1.05 - chance)) ** -0.5, 2),
            lasting=False,
        )
        for value, chance in zip(values, (odds / odds.sum()).tolist(), strict=False)
        if chance > LEAST_CHANCE
    ]
