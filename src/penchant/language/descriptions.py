"""Options that are descriptions and not names, read whole against whole statements.

A shared word says little of "a quiet hotel, far from the nightlife". And the network finds
something to say of any two sentences, so likeness first decides which statements bear at all.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import median

from penchant.domain.evidence import Claim, Stance
from penchant.domain.options import Value
from penchant.domain.words import stems
from penchant.language.embedder import Embedder
from penchant.language.readers.base import Judge

DESCRIPTION_WORDS = 6
STATEMENTS_READ, OPTIONS_READ = 3, 8
INDIRECT = 0.9
"""How sure a link can be when the value was not named."""
LEAST_LEAD = 0.1
SHARPNESS = 4
"""Verdicts crowd near certainty, so they are raised to this power to tell options apart."""
LIKING = 0.7
"""A liking counts no more above this, and several liked options would tie."""


def are_descriptions(labels: Iterable[str]) -> bool:
    lengths = [len(stems(label)) for label in labels]
    return sum(lengths) >= DESCRIPTION_WORDS * len(lengths) > 0


async def likeness(
    sentences: Iterable[str], texts: Sequence[str], embedder: Embedder
) -> dict[str, list[float]]:
    vectors = await embedder.embed([*(sentences := set(sentences)), *texts])
    return {one: [float(vectors[one] @ vectors[text]) for text in texts] for one in sentences}


async def read_against(
    claims: Sequence[Claim], labels: Mapping[Value, str], judge: Judge, embedder: Embedder
) -> list[list[Claim]]:
    """For each claim, a copy for each option. One claim speaks for all in its sentence."""
    speaker = {claim.sentence: index for index, claim in reversed(list(enumerate(claims)))}
    alike = await likeness(speaker, list(labels.values()), embedder)
    wishes = {claim.sentence for claim in claims if not claim.lasting}
    nearest = sorted(((max(alike[one]), one) for one in alike.keys() - wishes), reverse=True)
    cutoffs = embedder.cutoffs
    near_best = (score - cutoffs.nearly_best for score, _ in nearest[:1])
    least = min(max([cutoffs.unrelated_description, *near_best]), cutoffs.related_description)
    bearing = [sentence for score, sentence in nearest[:STATEMENTS_READ] if score >= least]
    pairs = [
        (sentence, value)
        for sentence in (*bearing, *wishes)
        for _, value in sorted(zip(alike[sentence], labels, strict=True))[-OPTIONS_READ:]
    ]
    linked: list[list[Claim]] = [[] for _ in claims]
    verdicts = await judge.judge([(sentence, labels[value]) for sentence, value in pairs])
    leads = {pair: v.favoured - v.disliked for pair, v in zip(pairs, verdicts, strict=True)}
    # A wish that most of the options meet can tell them apart only by chance.
    idle = {w for w in wishes if median(v for (s, _), v in leads.items() if s == w) > LEAST_LEAD}
    for (sentence, value), lead in leads.items():
        claim = claims[speaker[sentence]]
        if sentence in idle and lead > 0:
            continue
        if abs(lead) > LEAST_LEAD and (claim.lasting or lead < 0 or claim.stance.positive):
            stance = Stance.LIKED if lead > 0 else Stance.DISLIKED
            sure = round((LIKING if lead > 0 else INDIRECT) * lead**SHARPNESS * claim.sure, 3)
            linked[speaker[sentence]].append(replace(claim, value=value, stance=stance, sure=sure))
    return linked
