"""An allergy in pasted text may be the person's after all, as when they paste their own draft."""

import re
from dataclasses import replace

from penchant.beliefs.statements import Statements
from penchant.domain.evidence import PASTED, Claim, Evidence, Stance
from penchant.domain.words import stems
from penchant.language.readers.base import Reading
from penchant.language.readers.claims import QUOTE
from penchant.language.readers.passages import SENTENCE_END
from penchant.language.readers.structure import GAP
from penchant.limits.spotting import FOR_LIFE, INTOLERANT
from penchant.pipeline.read import checked
from penchant.pipeline.services import Services

OF_HEALTH = re.compile(f"{FOR_LIFE.pattern}|{INTOLERANT}", re.IGNORECASE)
BREAKS = re.compile(rf'{SENTENCE_END.pattern}|["“”>|]')
MOST_READ = 8
"""How many of the pasted sentences on allergies are read. It bounds the cost of a long text."""


async def pasted_allergies(
    words: Evidence, reading: Reading, known: Statements, services: Services
) -> list[Evidence]:
    """Evidence for each new allergy that is stated in the part that is not theirs.

    It keeps the name of the thing, and nothing else of what may be another person's words.
    """
    pasted = reading.text
    if reading.own is None or not OF_HEALTH.search(pasted):
        return []
    for part in reading.own.split(GAP):
        pasted = pasted.replace(part, "\n", 1)
    sentences = [one.strip() for one in BREAKS.split(pasted) if OF_HEALTH.search(one)]
    found: dict[tuple[str, ...], Claim] = {}
    for sentence in sentences[:MOST_READ]:
        alone = await services.local_reader.read(sentence[:QUOTE])
        for claim in checked(replace(alone, own=None), services).claims:
            if claim.stance.firm and not (claim.about or claim.foreign):
                found[stems(claim.subject)] = claim
    held = {*known.pasted, *(topic.subject for topic in known.limits if not topic.about)}
    held |= {stems(one.subject) for one in reading.claims if one.stance.firm and not one.about}
    new = [claim for subject, claim in found.items() if subject not in held]
    return [_as_evidence(claim, words, number) for number, claim in enumerate(new)]


def _as_evidence(limit: Claim, words: Evidence, number: int) -> Evidence:
    text = f"Text that they pasted names an allergy or intolerance: {limit.subject}"
    claim = Claim(
        subject=limit.subject,
        stance=Stance.HARD_LIMIT,
        quote=text,
        restated=True,
        lasting=False,
        about=PASTED,
    )
    return replace(words, id=f"{words.id}/pasted{number}", text=text, asked="", claims=(claim,))
