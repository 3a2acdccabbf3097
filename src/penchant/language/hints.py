"""Words that name no value, and tell of a habit or a circumstance that calls for one."""

import heapq
from collections.abc import Mapping, Sequence

import numpy as np

from penchant.domain.evidence import Claim, Evidence, Stance
from penchant.domain.options import Trait, Value, spoken
from penchant.domain.turns import Asked
from penchant.domain.words import stems
from penchant.language.embedder import Embedder
from penchant.language.pointers import position
from penchant.language.readers.base import Reader, Reading
from penchant.language.readers.labels import hint_hypothesis

FEWEST_WORDS = 5
MOST_VALUES = 24
LIKELY, POSSIBLE, UNLIKELY = 0.98, 0.3, 0.1
"""The chances that words hold a hint, before they are weighed."""
LEAST_CHANCE, LEAST_TOTAL = 0.1, 0.3
"""For one value, and for all of them together."""


def open_to(traits: Mapping[Value, Trait], asked: Asked | None) -> dict[Value, Trait]:
    """An answer may hint at a value of the matter in question, and feedback at any attribute's."""
    return {
        value: trait
        for value, trait in traits.items()
        if not value.slot.quiet
        and (value.slot[:3] == asked.listed[0].slot[:3] if asked else value.slot.attribute)
    }


def chance(
    words: Evidence, reading: Reading, claims: Sequence[Claim], traits: Mapping[Value, Trait]
) -> float:
    """The chance that `words` hold a hint. `claims` are those of the reading, tied to `traits`."""
    said = set(stems(reading.text))
    named = (traits[c.value].words for c in claims if c.value and c.value in traits)
    if (
        reading.unreadable
        or any(said.issuperset(stems(name)) for name in named)
        or any(c.value and c.stance.bound for c in claims)
        or any(position(c.subject, len(traits)) is not None for c in reading.claims)
    ):
        return 0.0
    if words.source == "answer":
        states_limit = any(claim.stance.firm for claim in claims)
        if states_limit or reading.indifferent or reading.wants_none or reading.agrees is not None:
            return UNLIKELY
        not_on_offer = any(c.value and c.value not in traits and c.stance.positive for c in claims)
        return POSSIBLE if not_on_offer else LIKELY
    if words.source != "words" or words.wanted or reading.agrees or reading.wants_none:
        return 0.0
    return POSSIBLE


async def hinted(
    text: str, traits: Mapping[Value, Trait], prior: float, reader: Reader, embedder: Embedder
) -> list[Claim]:
    """Claims on those of `traits` that `text` points to. `prior` is the chance that it does."""
    if len(stems(text)) < FEWEST_WORDS or len(traits) < 2 or not prior:
        return []
    names = {
        value: (value.slot.kind, spoken(value.slot.attribute or "choice"), trait.words)
        for value, trait in traits.items()
    }
    values = await _likeliest(text, names, embedder)
    if not (scores := await reader.weigh_hint(text, [hint_hypothesis(*names[v]) for v in values])):
        return []
    odds = np.exp(scores) * prior / len(values)
    chances = dict(zip(values, (odds / (odds.sum() + 1 - prior)).tolist(), strict=True))
    likely = {value: share for value, share in chances.items() if share > LEAST_CHANCE}
    if sum(likely.values()) < LEAST_TOTAL:
        return []
    return [
        Claim(
            subject=traits[value].words,
            stance=Stance.FAVOURITE,
            quote=text,
            value=value,
            sure=round(share, 3),
            lasting=False,
        )
        for value, share in likely.items()
    ]


async def _likeliest(
    text: str, names: Mapping[Value, tuple[str, str, str]], embedder: Embedder
) -> list[Value]:
    """As many values as the network is to weigh. Each is named by kind, attribute and value."""
    if len(names) <= MOST_VALUES:
        return [*names]
    phrases = {value: "{} {}: {}".format(*parts) for value, parts in names.items()}
    vectors = await embedder.embed([text, *phrases.values()])
    return heapq.nlargest(MOST_VALUES, names, lambda value: vectors[text] @ vectors[phrases[value]])
