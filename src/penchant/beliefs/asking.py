"""Whether a question is worth the interruption, and which one tells most."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penchant.beliefs.combined import Beliefs
from penchant.beliefs.features import signed
from penchant.beliefs.forecast import Forecast
from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.situations import RECENT
from penchant.domain.evidence import Stance
from penchant.domain.options import Option, Slot, Trait, Value, ends, traits_of

MAX_CHOICES = 4
LONG_AGO = 4 * RECENT
"""In pieces of evidence."""
ANSWERS_LAST = 30 * 24 * 3600


class Inquiry(NamedTuple):
    """A question to ask: about the values of one attribute or, with `options`, about those."""

    traits: dict[Value, Trait]
    options: tuple[Option, ...] = ()


def best_inquiry(
    beliefs: Beliefs,
    ahead: Forecast,
    asked: Iterable[tuple[Value, ...]] = (),
    closed: Container[str] = (),
) -> Inquiry | None:
    """The values of earlier questions are not `asked` again, and no `closed` attribute at all."""
    done = {frozenset(values) for values in asked}
    if risky(ahead):
        inquiry = _about_attribute(beliefs, ahead, done, closed)
        return inquiry or _about_options(ahead, done)
    if ahead.options[0] is None:
        # Coming back empty-handed is an interruption too, so a question then costs less.
        return _about_attribute(beliefs, ahead, done, closed)
    return None


def risky(ahead: Forecast) -> bool:
    return bool(1 - ahead.good[:, 0].mean() >= PARAMETERS.tolerated_risk)


def _about_attribute(
    beliefs: Beliefs, ahead: Forecast, done: set[frozenset[Value]], closed: Container[str]
) -> Inquiry | None:
    options = [option for option in ahead.options if option]
    terse = _terseness(beliefs)

    def gain(values: tuple[Value, ...]) -> float:
        states = [ahead.attitudes(value) for value in values]
        favourite_only = [np.maximum(state, 0) for state in states]
        return (1 - terse) * _gain(ahead, states) + terse * _gain(ahead, favourite_only)

    # Asked again, "nothing else" would be heard as taking back what they have just said.
    claims = (claim for answer in beliefs.answers for claim in answer.claims)
    settled = {
        c.value.slot for c in claims if c.value and c.stance in (Stance.LIKED, Stance.FAVOURITE)
    }
    dealt_with = {
        one.listed[0].slot[:3] for one in beliefs.answers if one.indifferent and one.listed
    }
    dealt_with |= {value.slot[:3] for value in _stated_members(beliefs, ahead)}
    heard = _heard(beliefs, ahead)
    settled |= {value.slot for value in heard if value.slot.sort == "member"}
    questions = (
        values
        for values in _attribute_questions(ahead, options, settled)
        if frozenset(values) not in done and values[0].slot[:3] not in dealt_with
        if not heard.issuperset(values) and values[0].slot.attribute not in closed
    )
    unsure = (values for values in _unsure_hints(beliefs, ahead) if frozenset(values) not in done)
    best, values = max(((gain(one), one) for one in (*questions, *unsure)), default=(0.0, ()))
    if best <= PARAMETERS.least_gain:
        return None
    traits = traits_of(options)
    return Inquiry({value: traits[value] for value in values})


def _stated_members(beliefs: Beliefs, ahead: Forecast) -> Iterator[Value]:
    """The members of the leader's lists that they have said they like. Any of several will do."""
    leader = ahead.options[0].values if ahead.options[0] else frozenset()
    for value in (claim.value for claim, _ in beliefs.said if claim.value in leader):
        assert value is not None
        if value.slot.sort == "member" and ahead.attitudes(value).mean() > PARAMETERS.listed_above:
            yield value


def _unsure_hints(beliefs: Beliefs, ahead: Forecast) -> Iterator[tuple[Value, ...]]:
    """The two likeliest meanings of each recent hint that has not been checked."""
    checked: set[Value] = set()
    for evidence in () if beliefs.declines_checks else beliefs.track.recent(RECENT):
        guesses = sorted((c for c in evidence.claims if c.is_guess), key=lambda c: -c.sure)
        values = [claim.value for claim in guesses if claim.value and claim.value in ahead.rows]
        values = [v for v in values if v.slot[:3] == values[0].slot[:3] and v.slot.attribute][:2]
        if len(values) > 1 and values[0].slot.sort != "direction" and checked.isdisjoint(values):
            yield tuple(values)
        checked |= {*evidence.listed, *(claim.value for claim in evidence.claims if claim.value)}


def _heard(beliefs: Beliefs, ahead: Forecast) -> set[Value]:
    """The values that they have lately answered for, with nothing gone wrong since."""
    heard: set[Value] = set()
    since = beliefs.now - ANSWERS_LAST
    for evidence in beliefs.track.recent(LONG_AGO):
        spoken_of = {claim.value for claim in evidence.claims if claim.value}
        if evidence.at < since or evidence.accepted is False or evidence.change:
            break
        # To name one member of a list is to say nothing of the others.
        heard |= {v for v in evidence.listed if evidence.indifferent or v.slot.sort != "member"}
        if not evidence.accepted:
            slots = set() if evidence.listed else {value.slot for value in spoken_of}
            heard |= spoken_of | {value for value in ahead.rows if value.slot in slots}
            heard |= {end for slot in slots if slot.sort == "direction" for end in ends(slot)}
    return heard


def _about_options(ahead: Forecast, done: set[frozenset[Value]]) -> Inquiry | None:
    leaders = [option for option in ahead.options if option][:MAX_CHOICES]
    traits = {option.identity: option.traits[option.identity] for option in leaders}
    nameable = len({option.label for option in leaders}) == len(leaders)
    if not nameable or frozenset(traits) in done or any(value.slot.quiet for value in traits):
        return None
    return Inquiry(traits, tuple(leaders))


def _attribute_questions(
    ahead: Forecast, options: list[Option], settled: set[Slot]
) -> list[tuple[Value, ...]]:
    """For each attribute, the values whose standing is both in doubt and at stake."""
    chances = dict(zip(ahead.options, ahead.chances.tolist(), strict=True))
    stakes: dict[Slot, Counter[Value]] = defaultdict(Counter)
    for option in options:
        directions = [end for slot in option.numbers for end in ends(slot)]
        for value in sorted([*option.values, *directions]):
            if (
                value.slot.attribute
                and signed(value)[0] in ahead.rows
                and value.slot not in settled
            ):
                # A member of a list is at stake if the leaders lack it.
                chance = -chances[option] if value.slot.sort == "member" else chances[option]
                stake = round(1000 * chance) + 20
                stakes[value.slot._replace(member="")][value] += stake
    questions, whole = [], round(1000 * ahead.chances.sum())
    for slot, by_value in stakes.items():
        doubt = {
            value: (stake + whole * (slot.sort == "member")) * (0.1 + _bits(ahead.attitudes(value)))
            for value, stake in by_value.items()
        }
        questions.append(tuple(sorted(doubt, key=doubt.__getitem__, reverse=True)[:MAX_CHOICES]))
    return questions


def _terseness(beliefs: Beliefs) -> float:
    """The chance that an answer names a favourite and says nothing of the other values."""
    answers = [one for one in beliefs.track.recent(LONG_AGO) if len(one.listed) > 1]
    brief = sum(len(answer.claims) == 1 for answer in answers)
    return brief / (len(answers) + 0.2)


def _bits(states: NDArray[np.intp]) -> float:
    shares = np.bincount(states + 1) / len(states)
    return float(-(shares * np.log2(shares + 1e-12)).sum())


def _gain(ahead: Forecast, states: list[NDArray[np.intp]]) -> float:
    """How many right choices it is worth to learn these states, now and later."""
    answers = np.zeros(len(ahead.good), dtype=np.intp)
    for state in states:
        answers = answers * 3 + state + 1
    right = (np.unique(answers)[:, None] == answers).astype(np.float32) @ ahead.good
    now = right.max(axis=1).sum() / len(answers) - ahead.good.mean(axis=0).max()
    return float(now + PARAMETERS.later_worth * sum(map(_bits, states)))
