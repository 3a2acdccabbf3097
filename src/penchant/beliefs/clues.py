"""What a piece of evidence implies about values, said or unsaid."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from penchant.beliefs.picture import (
    ACCEPTABLE,
    DISLIKED,
    FAVOURITE,
    NO_FAVOURITE,
    NOT_FAVOURITE,
    USUAL_INDIFFERENCE,
    Clue,
    Opening,
    States,
)
from penchant.domain.evidence import Claim, Evidence, Occasion, Stance
from penchant.domain.options import Option, Value, ends

CERTAIN = 300.0
"""The ratio of a clue that must hold if the evidence is true; `Lesson.noise` covers the rest."""
BARE_NO_NOISE = 0.15
"""An objection that names nothing is the likeliest thing to have been misread."""
WISHES = 3
"""About how many things a person wants of one kind of option."""


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """The clues from one piece of evidence, and how far to trust them."""

    clues: tuple[Clue, ...]
    openings: tuple[tuple[Value, Opening], ...]
    shift: float
    """The prior chance that the person has changed their mind about just these values."""
    noise: float
    """The prior chance that the evidence is a slip or a misreading."""
    in_view: frozenset[Value] = frozenset()
    sides: frozenset[tuple[Value, bool]] = frozenset()
    """The values that the evidence may be cited for (True), and against (False)."""

    @cached_property
    def values(self) -> set[Value]:
        named = {value for clue in self.clues for value, _ in clue.pattern}
        return named | {value for value, _ in self.openings} | self.in_view


def turn_lesson(evidence: Evidence, noise: float) -> Lesson:
    """The lesson of an answer or of feedback, for the kind of request that it was about."""
    occasion = evidence.occasion
    assert occasion is not None
    # A bound says nothing of which end of a number is better.
    claims = [c for c in evidence.claims if c.value and not c.when and not c.stance.bound]
    clues = [clue for claim in claims for clue in _claim_clues(claim, evidence.listed)]
    openings = _openings(claims)
    wanted = occasion.option(evidence.wanted)
    if wanted:
        openings += [(value, "up") for value in sorted(wanted.values)]
        if not occasion.described:
            openings.append((wanted.identity, "top"))
    indifferent = evidence.listed if evidence.indifferent else ()
    by_number = any(claim.value and claim.value.slot.sort == "direction" for claim in claims)
    if evidence.source == "request" and by_number and not occasion.described:
        # Whoever asks for the cheapest does not care about the names.
        indifferent = tuple(option.identity for option in occasion.options)
    for slot in sorted({value.slot for value in indifferent}):
        clues.append(_one(Value(slot, NO_FAVOURITE), FAVOURITE, CERTAIN))
        openings.append((Value(slot, NO_FAVOURITE), "top"))
    clues += [_one(value, ACCEPTABLE, CERTAIN) for value in indifferent]
    if evidence.confirms is None:
        clues += _outcome_clues(evidence, occasion)
    bare_no = evidence.source == "words" and evidence.accepted is False and not (claims or wanted)
    spoke = any(claim.lasting for claim in claims) or evidence.source == "answer"
    return Lesson(
        clues=tuple(clues),
        openings=tuple(openings),
        shift=0.9 if evidence.change else 0.03 if spoke else 0.005,
        noise=max(noise, BARE_NO_NOISE) if bare_no else noise,
        in_view=frozenset().union(*(option.values for option in occasion.options)),
        sides=frozenset(_sides(evidence, clues)),
    )


def few_wishes(occasion: Occasion) -> Lesson:
    """However many things a listing tells, a person cares about only a few of them."""
    values = Counter(value.slot for value in occasion.traits if value.slot.sort != "number")
    matters = Counter(slot.kind for slot in values if slot.attribute)
    clues = []
    for slot in sorted(slot for slot in values if slot.sort == "category"):
        odds = (matters[slot.kind] / WISHES - 1) * values[slot] / USUAL_INDIFFERENCE
        if odds > 1:
            clues.append(_one(Value(slot, NO_FAVOURITE), FAVOURITE, odds))
    return Lesson(clues=tuple(clues), openings=(), shift=0.0, noise=0.0)


def _sides(evidence: Evidence, clues: Sequence[Clue]) -> Iterator[tuple[Value, bool]]:
    for claim in (claim for claim in evidence.claims if not claim.stance.bound):
        # Passing over a plain option once is not a dislike worth citing.
        if claim.value and (claim.lasting or claim.value.slot.attribute or claim.stance.positive):
            yield claim.value, claim.stance.positive
    best = evidence.best
    for value in {value for clue in clues for value, _ in clue.pattern}:
        if value.slot.sort == "direction" or (best and value in best.traits):
            yield value, True
        elif value.slot.attribute and not best and evidence.source != "answer":
            yield value, False


@lru_cache(maxsize=4096)
def _statement_lesson(value: Value, stance: Stance, sure: float, change: bool) -> Lesson:
    claim = Claim(subject="", quote="", value=value, stance=stance, sure=sure)
    return Lesson(
        clues=tuple(_claim_clues(claim, (), most=10 * CERTAIN)),
        openings=tuple(_openings([claim], promote=change)),
        shift=0.95 if change and sure > 0.7 else 0.8 * sure**8,
        noise=0.01,
    )


def statement_lesson(claim: Claim, *, change: bool) -> Lesson:
    """The lesson of words said unprompted, which outweigh whatever was inferred before."""
    return _statement_lesson(claim.value, claim.stance, claim.sure, change)


def _one(value: Value, states: States, ratio: float) -> Clue:
    return Clue(((value, states),), ratio)


def _claim_clues(claim: Claim, listed: Sequence[Value], most: float = CERTAIN) -> Iterator[Clue]:
    value, stance = claim.value, claim.stance
    assert value is not None
    strength = min(1 / max(1 - claim.sure, 1e-9) ** 2, most)
    has_rivals = value.slot.sort not in ("member", "direction")
    if value.slot.sort == "direction" and not stance.positive:
        # "Too expensive" is a wish for the other end, not a verdict on every price.
        value = next(end for end in ends(value.slot) if end != value)
        stance = Stance.FAVOURITE
    if stance in (Stance.DISLIKED, Stance.HARD_LIMIT):
        yield _one(value, DISLIKED, strength)
    elif stance is Stance.LESSER:
        yield _one(value, NOT_FAVOURITE, min(strength, 20))
    elif stance in (Stance.FINE, Stance.LIFTED):
        yield _one(value, ACCEPTABLE, strength)
    elif stance is Stance.LIKED or (stance.positive and value in listed and has_rivals):
        yield _one(value, ACCEPTABLE, strength)
        # The best of a few named values need not be the best of all.
        yield _one(value, FAVOURITE, min(strength, 10))
        if stance is Stance.FAVOURITE:
            rivals = (other for other in listed if other != value and other.slot == value.slot)
            yield from (_one(rival, NOT_FAVOURITE, strength) for rival in rivals)
    elif stance.positive:
        yield _one(value, FAVOURITE, strength)


def _openings(claims: Sequence[Claim], *, promote: bool = False) -> list[tuple[Value, Opening]]:
    top = (Stance.FAVOURITE, Stance.REQUIRED, *([Stance.LIKED] if promote else []))
    openings: list[tuple[Value, Opening]] = []
    for claim in claims:
        assert claim.value is not None
        if claim.value.slot.sort == "direction":
            openings += [(end, "top") for end in ends(claim.value.slot)]
        elif claim.stance.positive or claim.stance is Stance.LIFTED:
            openings.append((claim.value, "top" if claim.stance in top else "up"))
        elif not claim.stance.bound:
            openings.append((claim.value, "down"))
    return openings


def _outcome_clues(evidence: Evidence, occasion: Occasion) -> Iterator[Clue]:
    """What follows from which option the person wanted, accepted or turned down."""
    offered, wanted = occasion.option(evidence.offered), occasion.option(evidence.wanted)
    options = occasion.options
    if evidence.source == "answer":
        listed = tuple(option for option in options if option.identity in evidence.listed)
        # Asked about an attribute, they may name the very option.
        options = options if wanted and not listed else listed
    if evidence.wanted_none or (evidence.accepted and not offered and occasion.allow_none):
        yield from (_acceptable(option, 1 / CERTAIN) for option in options)
    elif best := wanted or (offered if evidence.accepted else None):
        yield _acceptable(best, CERTAIN)
        for other in options:
            if other is not best:
                yield from _no_better(other, best, chosen=wanted is not None)
        beaten = options if evidence.source == "answer" else [offered] if offered else []
        yield from (_worse(other, [best]) for other in beaten if other is not best)
        if not occasion.described:
            yield _one(best.identity, FAVOURITE, 3)
    elif evidence.accepted is False and offered:
        if not any(claim.value in offered.traits for claim in evidence.claims):
            yield _worse(offered, [other for other in options if other is not offered])
            yield _acceptable(offered, 0.5)
    elif evidence.accepted is False:
        yield from (_acceptable(option, 3) for option in options)


def _acceptable(option: Option, ratio: float) -> Clue:
    return Clue(tuple((value, ACCEPTABLE) for value in sorted(option.values)), ratio)


def _edges(option: Option, other: Option) -> list[Value]:
    """The values that `option` has and `other` lacks, counting being the lower or higher."""
    edges = sorted(option.values - other.values)
    for slot, number in option.numbers.items():
        if other.numbers.get(slot, number) != number:
            edges.append(ends(slot)[number > other.numbers[slot]])
    if option.values == other.values and option.identity != other.identity:
        edges.append(option.identity)
    return edges


def _no_better(other: Option, best: Option, *, chosen: bool) -> Iterator[Clue]:
    """Unless `best` has a favourite of its own, `other` has none or is ruled out."""
    theirs, ours = _edges(other, best), _edges(best, other)
    for edge in theirs:
        if chosen or not edge.slot.quiet:
            pattern = [(edge, FAVOURITE)]
            pattern += [(v, ACCEPTABLE) for v in theirs if v != edge and not v.slot.quiet]
            pattern += [(v, NOT_FAVOURITE) for v in ours if v.slot != edge.slot]
            yield Clue(tuple(pattern), 1 / CERTAIN if chosen else 0.02)


def _worse(option: Option, rivals: Sequence[Option]) -> Clue:
    """`option` has a disliked value, or a rival has a favourite that it lacks."""
    edges = sorted({edge for rival in rivals for edge in _edges(rival, option)})
    pattern = _acceptable(option, 1).pattern + tuple((edge, NOT_FAVOURITE) for edge in edges)
    return Clue(pattern, 0.02)
