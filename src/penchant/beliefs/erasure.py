"""Take one preference out of the evidence, leaving what else that evidence taught."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from penchant.beliefs.preferences import describe
from penchant.beliefs.standards import standard_id
from penchant.beliefs.statements import are_rivals, one_amends
from penchant.domain.evidence import IN_ORDER, PASTED, Claim, Evidence, Stance, Standard
from penchant.domain.preferences import Preference
from penchant.domain.words import folded, stems


def without(preference: Preference, evidence: Sequence[Evidence]) -> list[Evidence | None]:
    """Each piece as it must be once `preference` is forgotten; None if nothing is left of it.

    What the preference had replaced goes too, or it would come back into force. So do words that
    only ended a part of it.
    """
    left, replacing = {}, list[Claim]()
    own = [claim for one in evidence for claim in one.claims if _about(preference, claim)]
    for one in sorted(evidence, key=IN_ORDER, reverse=True):
        gone = [
            claim
            for claim in one.claims
            if claim in own
            or any(are_rivals(claim, later) for later in replacing)
            or (claim.stance is Stance.RETRACTED and any(one_amends(claim, c) for c in own))
        ]
        replacing += [claim for claim in gone if not claim.until]
        gone += [part for part in one.claims if any(part.part_of == c.subject for c in gone)]
        left[one.id] = _unlinked(_without(preference, one, gone), preference.id)
    return [left[one.id] for one in evidence]


def _unlinked(evidence: Evidence | None, name: str) -> Evidence | None:
    """An id is a hash of the words, so no claim may go on naming a forgotten one."""
    if evidence is None or not any(name in c.replaces + c.amends for c in evidence.claims):
        return evidence

    def rest(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(other for other in names if other != name)

    claims = (replace(c, replaces=rest(c.replaces), amends=rest(c.amends)) for c in evidence.claims)
    return replace(evidence, claims=tuple(claims))


def _without(preference: Preference, evidence: Evidence, gone: list[Claim]) -> Evidence | None:
    if checks_against(preference, evidence.confirms):
        return None
    if preference.stance is Stance.WRITING:
        return _without_standard(preference, evidence)
    kept = [claim for claim in evidence.claims if claim not in gone]
    if len(kept) == len(evidence.claims) and evidence.id not in preference.evidence_ids:
        return evidence
    # A criterion in their own words may repeat it.
    named = {*stems(preference.value)}
    standards = tuple(one for one in evidence.standards if not named <= {*stems(one.text)})
    return reworded(evidence, kept, standards)


def _without_standard(preference: Preference, evidence: Evidence) -> Evidence | None:
    kept = tuple(one for one in evidence.standards if standard_id(one) != preference.id)
    if len(kept) == len(evidence.standards):
        return evidence
    # Their comment may have been read as a taste too.
    named = set(stems(preference.value))
    claims = [c for c in evidence.claims if c.stance.firm or named.isdisjoint(stems(c.subject))]
    return reworded(evidence, claims, kept)


def reworded(
    evidence: Evidence, kept: list[Claim], standards: tuple[Standard, ...]
) -> Evidence | None:
    if not kept and not standards:
        return None
    # The sentence names what is forgotten, so the other claims get a sentence of their own.
    claims = []
    for claim in kept:
        quote = paraphrase(claim)
        start = len(quote) - len(claim.subject)
        claims.append(replace(claim, quote=quote, start=start, restated=False))
    left = [claim.quote for claim in claims] or [one.text for one in standards if not one.against]
    return replace(
        evidence,
        text=None if evidence.source == "edit" else "; ".join(dict.fromkeys(left)),
        standards=standards,
        claims=tuple(claims),
        accepted=None,
        wanted=None,
        wanted_none=False,
        listed=(),
        asked="",
    )


def restated(preference: Preference, evidence: Mapping[str, Evidence]) -> Evidence | None:
    """A taste that choices showed, as an answer that says only that, on its latest occasion."""
    for latest in map(evidence.__getitem__, reversed(preference.evidence_ids)):
        for value, trait in latest.occasion.traits.items() if latest.occasion else ():
            if (trait.words, trait.attribute or None) == (preference.value, preference.attribute):
                claim = Claim(subject=trait.words, stance=preference.stance, quote="", value=value)
                name = f"{latest.id}/{preference.id}"
                answer = Evidence(id=name, at=latest.at, source="answer", occasion=latest.occasion)
                return reworded(answer, [claim], ())
    return None


def paraphrase(claim: Claim) -> str:
    return describe(claim.stance, claim.subject, None)


def checks_against(preference: Preference, confirms: str | None) -> bool:
    """Whether a confirming question was about this hard limit, and so repeats its words."""
    return confirms is not None and stems(confirms) == stems(preference.value)


def _about(preference: Preference, claim: Claim) -> bool:
    kind = claim.kind or (claim.value.slot.kind if claim.value else "")
    return (
        stems(claim.subject) == stems(preference.value)
        and claim.about in (preference.about, PASTED)
        and (claim.stance.firm or claim.stance is Stance.LIFTED) == preference.stance.firm
        and (claim.when is None or claim.when in (preference.scope or ""))
        and folded(kind) == folded(preference.kind or "")
    )
