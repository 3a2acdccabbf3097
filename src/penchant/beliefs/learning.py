"""What a piece of evidence did to a person's preferences."""

from dataclasses import replace
from datetime import UTC, datetime

from penchant.beliefs.memory import Memory
from penchant.beliefs.preferences import distinct, preferences, writing
from penchant.beliefs.situations import Situation
from penchant.domain.evidence import FEEDBACK, Evidence
from penchant.domain.preferences import Learned, Preference
from penchant.domain.vectors import Vectors
from penchant.domain.words import stems

MAY_BE_THEIRS = "An allergy in pasted text is no preference, but shows in unchecked."


def nothing_learned(evidence: Evidence, reason: str | None) -> Learned:
    at = datetime.fromtimestamp(evidence.at, UTC)
    return Learned(quote=evidence.quote, at=at, source=evidence.source, reason=reason)


def absorb(memory: Memory, evidence: Evidence, vectors: Vectors) -> Learned:
    """Add `evidence` to `memory`, and report the difference that it made."""
    subjects = {stems(claim.subject) for claim in evidence.claims}
    displaces = evidence.change or any(
        c.attribute or c.stance.bound or c.replaces or c.amends for c in evidence.claims
    )
    now = max(evidence.at, memory.latest)
    memory.expire(now)

    def affected() -> dict[str, Preference]:
        if evidence.occasion and evidence.occasion.options:
            touched = memory.learner.situations.touched_by(evidence.occasion)
        else:
            touched = (
                [one for one in distinct(memory.learner.situations) if _shows(one, subjects)]
                if subjects
                else []
            )
        found = preferences(memory, vectors, now, touched, None if displaces else subjects)
        if evidence.standards or evidence.source in FEEDBACK:
            found += writing(memory)
        return {preference.id: preference for preference in found}

    before = affected()
    memory.extend([evidence], vectors)
    after = affected()
    supported = [p for p in after.values() if evidence.id in p.evidence_ids]
    amended = (
        p for p in after.values() if p.stance.verbatim and before.get(p.id, p).text != p.text
    )
    learned = replace(
        nothing_learned(evidence, None),
        new=(
            *(p for p in supported if p.id not in before),
            *(p for p in amended if p not in supported),
        ),
        confirmed=tuple(p for p in supported if p.id in before),
        replaced=tuple(p for p in before.values() if p.id not in after),
    )
    if learned:
        return learned
    if evidence in memory.statements.ending.values():
        return nothing_learned(
            evidence, "The limit stays until its end is confirmed, when it next matters."
        )
    if evidence.is_pasted:
        return nothing_learned(evidence, MAY_BE_THEIRS)
    if evidence.confirms and evidence.accepted is not None:
        return nothing_learned(evidence, "It settles whether that option keeps to their limit.")
    aside = evidence.one_off or (evidence.occasion and evidence.occasion.aside)
    reason = "It was a one-off, so nothing changes." if aside else "It settles no preference yet."
    return nothing_learned(evidence, reason)


def _shows(situation: Situation, subjects: set[tuple[str, ...]]) -> bool:
    return any(stems(trait.words) in subjects for trait in situation.occasion.traits.values())
