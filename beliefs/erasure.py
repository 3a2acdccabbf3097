"""Take one preference out of the evidence, leaving what else that evidence taught."""

from dataclasses import replace

from penchant.beliefs.evidence import Claim, Evidence
from penchant.beliefs.preferences import Preference, describe
from penchant.beliefs.words import folded, stems


def without(preference: Preference, evidence: Evidence) -> Evidence | None:
    """`evidence` as it must be once `preference` is forgotten; None if nothing is left of it."""
    if checks_against(preference, evidence.confirms):
        return None
    kept = [claim for claim in evidence.claims if not _about(preference, claim)]
    if len(kept) == len(evidence.claims) and evidence.id not in preference.evidence_ids:
        return evidence
    if not kept:
        return None
    # The sentence names what is forgotten, so the other claims get a sentence of their own.
    reworded = []
    for claim in kept:
        quote = describe(claim.stance, claim.subject, None)
        start = len(quote) - len(claim.subject)
        reworded.append(replace(claim, quote=quote, start=start, restated=False))
    return replace(
        evidence,
        text="; ".join(dict.fromkeys(claim.quote for claim in reworded)),
        claims=tuple(reworded),
        accepted=None,
        wanted=None,
        wanted_none=False,
        listed=(),
    )


def checks_against(preference: Preference, confirms: str | None) -> bool:
    """Whether a confirming question was about this hard limit, and so repeats its words."""
    return confirms is not None and stems(confirms) == stems(preference.value)


def _about(preference: Preference, claim: Claim) -> bool:
    """Earlier, replaced claims on the subject go too, or they would come back into force."""
    kind = claim.kind or (claim.value.slot.kind if claim.value else "")
    return (
        stems(claim.subject) == stems(preference.value)
        and claim.stance.firm == preference.stance.firm
        and (claim.when is None or claim.when in (preference.scope or ""))
        and folded(kind) == folded(preference.kind or "")
    )
