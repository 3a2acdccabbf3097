"""Beliefs as a person would list them, and what a piece of evidence did to that list."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from penchant.beliefs.evidence import Claim, Evidence, Occasion, Source, Stance
from penchant.beliefs.memory import Memory
from penchant.beliefs.options import Value, spoken
from penchant.beliefs.outlook import Outlook, look
from penchant.beliefs.picture import NO_FAVOURITE
from penchant.beliefs.situations import Vectors
from penchant.beliefs.statements import Said
from penchant.beliefs.words import folded, stems

LISTED_ABOVE = 0.7
RIVALS = 0.5
"""How alike two subjects must be for a change to one to mean a change from the other."""
PHRASES = {
    Stance.FAVOURITE: "prefers",
    Stance.LIKED: "likes",
    Stance.FINE: "is fine with",
    Stance.LESSER: "is less keen on",
    Stance.DISLIKED: "dislikes",
    Stance.HARD_LIMIT: "must never have",
    Stance.REQUIRED: "must have",
    Stance.LIFTED: "has no limit on",
    Stance.AT_MOST: "wants at most",
    Stance.AT_LEAST: "wants at least",
}


@dataclass(frozen=True, kw_only=True)
class Preference:
    id: str
    text: str
    value: str
    stance: Stance
    attribute: str | None
    kind: str | None
    scope: str | None
    """The request or situation that it was learned for; None if it holds everywhere."""
    confidence: float
    evidence: tuple[str, ...]
    """The person's own words or acts, oldest first."""
    evidence_ids: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Learned:
    """What one thing that a person said or did changed. False if it taught nothing."""

    quote: str
    at: datetime
    source: Source
    new: tuple[Preference, ...] = ()
    confirmed: tuple[Preference, ...] = ()
    replaced: tuple[Preference, ...] = ()
    reason: str | None = None
    """Why no preference came of it."""

    @property
    def effect(self) -> Literal["changed", "new", "confirmed", "nothing"]:
        if self.replaced:
            return "changed"
        return "new" if self.new else "confirmed" if self.confirmed else "nothing"

    def __bool__(self) -> bool:
        return self.effect != "nothing"


def describe(stance: Stance, value: str, attribute: str | None) -> str:
    named = not attribute or set(stems(attribute)) <= set(stems(value))
    return f"{PHRASES[stance]} {value}" + ("" if named else f" ({spoken(attribute or '')})")


def preferences(
    memory: Memory, vectors: Vectors, now: float, occasions: Iterable[Occasion] | None = None
) -> list[Preference]:
    """All that was stated, and what choices imply: for every request so far, or for `occasions`."""
    merged: dict[str, Preference] = {}
    if occasions is None:
        occasions = [scope.occasion for scope in memory.scopes]
    inferred = (
        preference
        for occasion in occasions
        if not occasion.aside
        for preference in _inferred(memory, occasion, vectors, now)
    )
    for preference in [*_stated(memory, vectors), *inferred]:
        first = merged.setdefault(preference.id, preference)
        ids = sorted(
            {*first.evidence_ids, *preference.evidence_ids}, key=lambda i: memory.evidence[i].at
        )
        merged[preference.id] = replace(
            first,
            confidence=max(first.confidence, preference.confidence),
            evidence=tuple(memory.evidence[one].quote for one in ids),
            evidence_ids=tuple(ids),
        )
    return sorted(
        merged.values(), key=lambda p: (not p.stance.firm, p.kind or "", p.attribute or "", p.text)
    )


def absorb(memory: Memory, evidence: Evidence, vectors: Vectors) -> Learned:
    """Add `evidence` to `memory`, and report the difference that it made."""
    subjects = {stems(claim.subject) for claim in evidence.claims}
    occasions = [evidence.occasion] if evidence.occasion else []
    occasions += [
        scope.occasion
        for scope in ([] if occasions else memory.scopes)
        if any(stems(trait.words) in subjects for trait in scope.occasion.traits.values())
    ]
    before = {p.id: p for p in preferences(memory, vectors, evidence.at, occasions)}
    memory.extend([evidence])
    after = {p.id: p for p in preferences(memory, vectors, evidence.at, occasions)}
    supported = [p for p in after.values() if evidence.id in p.evidence_ids]
    learned = Learned(
        quote=evidence.quote,
        at=datetime.fromtimestamp(evidence.at, UTC),
        source=evidence.source,
        new=tuple(p for p in supported if p.id not in before),
        confirmed=tuple(p for p in supported if p.id in before),
        replaced=tuple(p for p in before.values() if p.id not in after),
    )
    if learned:
        return learned
    aside = evidence.one_off or (evidence.occasion and evidence.occasion.aside)
    reason = "It was a one-off, so nothing changes." if aside else "It settles no preference yet."
    return replace(learned, reason=reason)


def _preference(
    claim: Claim, confidence: float, evidence_ids: Iterable[str], scope: str | None
) -> Preference:
    stance = claim.stance
    side = stance.value if stance.firm or stance.bound else stance.positive
    key = (
        stems(claim.subject),
        side,
        folded(claim.kind or ""),
        folded(claim.attribute or ""),
        claim.when,
    )
    return Preference(
        id=hashlib.sha256(repr(key).encode()).hexdigest()[:12],
        text=describe(stance, claim.subject, claim.attribute),
        value=claim.subject,
        stance=stance,
        attribute=claim.attribute,
        kind=claim.kind,
        scope=scope,
        confidence=round(confidence, 3),
        evidence=(),
        evidence_ids=tuple(evidence_ids),
    )


def _stated(memory: Memory, vectors: Vectors) -> Iterator[Preference]:
    books = memory.statements
    latest = [agreeing[-1] for agreeing in books.tastes.values()]
    switches = [
        s for s in latest if s.claim.stance.positive and (s.evidence.change or s.claim.attribute)
    ]
    for agreeing in [*books.limits.values(), *books.tastes.values()]:
        claim = agreeing[-1].claim
        # What was said of a value in view is listed with the choices, which may outweigh it.
        general = [
            said for said in agreeing if not said.claim.value or claim.when or claim.stance.bound
        ]
        if not general or claim.stance in (Stance.LESSER, Stance.LIFTED):
            continue
        if not any(_supersedes(switch, agreeing[-1], vectors) for switch in switches):
            doubt = 1.0
            for said in agreeing:
                doubt *= 1 - min(said.claim.sure, 0.95 if said.evidence.source != "setting" else 1)
            yield _preference(claim, 1 - doubt, (said.evidence.id for said in agreeing), claim.when)


def _supersedes(switch: Said, earlier: Said, vectors: Vectors) -> bool:
    new, old = switch.claim, earlier.claim
    if switch.evidence.at <= earlier.evidence.at or (new.when, new.kind) != (old.when, old.kind):
        return False
    if new.attribute:
        return new.attribute == old.attribute and new.stance is old.stance is Stance.FAVOURITE
    alike = float(vectors[new.subject] @ vectors[old.subject])
    return (
        old.stance in (Stance.FAVOURITE, Stance.LIKED)
        and new.stance is not Stance.FINE
        and alike > RIVALS
    )


def _inferred(
    memory: Memory, occasion: Occasion, vectors: Vectors, now: float
) -> Iterator[Preference]:
    if memory.scope_of(occasion) is None:
        return
    by_name = {stems(trait.words): value for value, trait in occasion.traits.items()}
    said = [
        Said(replace(claim, value=value), evidence)
        for claim, evidence in (agreeing[-1] for agreeing in memory.statements.tastes.values())
        if (value := claim.value or by_name.get(stems(claim.subject))) in occasion.traits
    ]
    outlook = look(memory, occasion, vectors, now, said)
    chances = {slot: outlook.chances(slot) for _, p in outlook.pictures for slot in p.slots}
    traits = {
        v: t
        for entry in outlook.entries
        if entry.evidence.occasion
        for v, t in entry.evidence.occasion.traits.items()
    }
    shared = occasion.described and len(max(outlook.circles, key=lambda c: c.weight).scopes) > 1
    for (value, liked), support in _support(outlook).items():
        top, disliked = chances[value.slot].get(value.name, (0.0, 0.0))
        confidence = top if liked else disliked
        if confidence < LISTED_ABOVE or value.name == NO_FAVOURITE:
            continue
        trait = traits.get(value)
        claim = Claim(
            subject=trait.words if trait else value.name,
            stance=Stance.FAVOURITE if liked else Stance.DISLIKED,
            quote="",
            attribute=(trait.attribute if trait else value.slot.attribute) or None,
            kind=value.slot.kind or None,
        )
        everywhere = shared or (occasion.described and not occasion.context) or not liked
        yield _preference(claim, confidence, support, None if everywhere else occasion.wording)


def _support(outlook: Outlook) -> dict[tuple[Value, bool], list[str]]:
    """The evidence that speaks for each value, and against it."""
    support: dict[tuple[Value, bool], list[str]] = {}
    for _, evidence, step in outlook.entries:
        sides = {
            (c.value, c.stance.positive)
            for c in evidence.claims
            if c.value and (c.lasting or c.value.slot.attribute or c.stance.positive)
        }
        best = evidence.best
        if best:
            sides |= {(value, True) for value in best.values}
        for value in step.lesson.values:
            if value.slot.sort == "direction" or (
                value.slot.quiet and best and value in best.traits
            ):
                sides.add((value, True))
            elif value.slot.attribute and not best and evidence.source != "answer":
                sides.add((value, False))
        for side in sorted(sides):
            support.setdefault(side, []).append(evidence.id)
    return support
