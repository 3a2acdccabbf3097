"""Words that name no value, and tell of a habit or a circumstance that calls for one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from penchant.beliefs.evidence import Claim, Stance
from penchant.beliefs.options import Slot, Trait, Value, spoken
from penchant.beliefs.words import stems
from penchant.language.embedder import Embedder
from penchant.language.labels import hint_hypothesis
from penchant.language.reader import Reader

FEWEST_WORDS = 5
MOST_VALUES = 24
IN_ANSWERS, IN_FEEDBACK, IN_PLAIN_REPLIES = 0.9, 0.3, 0.1
"""The chance that words hold a hint. A plain reply sounds like yes, no or "I don't mind"."""
LIKENESS_WEIGHT, TEMPERATURE = 12.0, 1.8
USUAL_LIKENESS = 0.25
LEAST_CHANCE = 0.1
RIVAL_ODDS = 5
"""About the odds against a value being the favourite, before anything is said."""


async def hinted(
    text: str,
    claims: Sequence[Claim],
    traits: Mapping[Value, Trait],
    prior: float,
    reader: Reader,
    embedder: Embedder,
) -> list[Claim]:
    """Claims on those of `traits` that `text` points to, unless its `claims` name values."""
    said = set(stems(text))
    named = [c for c in claims if c.value and said.issuperset(stems(c.value.name))]
    settled = any(c.value in traits for c in named) or any(
        c.value and c.stance.bound for c in claims
    )
    if len(stems(text)) < FEWEST_WORDS or len(traits) < 2 or settled or not prior:
        return []
    if any(claim.stance.positive for claim in named):
        # They may want something that is not on offer.
        prior = min(prior, IN_FEEDBACK)
    names = {
        value: (value.slot.kind, spoken(value.slot.attribute or "choice"), trait.words)
        for value, trait in traits.items()
    }
    phrases = {value: "{} {}: {}".format(*parts) for value, parts in names.items()}
    vectors = await embedder.embed([text, *phrases.values()])
    likeness = {value: float(vectors[text] @ vectors[one]) for value, one in phrases.items()}
    values = sorted(likeness, key=likeness.__getitem__, reverse=True)[:MOST_VALUES]
    if not (scores := await reader.weigh_hint(text, [hint_hypothesis(*names[v]) for v in values])):
        return []
    alike = np.array([likeness[value] for value in values]) - USUAL_LIKENESS
    odds = np.exp((scores + LIKENESS_WEIGHT * alike) / TEMPERATURE) * prior / len(values)
    chances = dict(zip(values, (odds / (odds.sum() + 1 - prior)).tolist(), strict=True))
    likely = {value: chance for value, chance in chances.items() if chance > LEAST_CHANCE}
    otherwise: dict[Slot, float] = defaultdict(lambda: 1.01)
    for value, chance in likely.items():
        otherwise[value.slot] -= chance
    return [
        Claim(
            subject=traits[value].words,
            stance=Stance.FAVOURITE,
            quote=text,
            value=value,
            # As sure as makes the value that likely a favourite.
            sure=round(1 - (1 + RIVAL_ODDS * chance / otherwise[value.slot]) ** -0.5, 3),
            lasting=False,
        )
        for value, chance in likely.items()
        if sum(likely.values()) > 0.5
    ]
