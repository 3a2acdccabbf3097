"""Whether a question is worth the interruption, and which one tells most."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penchant.beliefs.forecast import Forecast, forecast
from penchant.beliefs.outlook import Outlook
from penchant.domain.evidence import Stance
from penchant.domain.options import Option, Slot, Trait, Value, ends, traits_of

MAX_CHOICES = 4
TOLERATED_RISK = 0.15
"""The chance of a wrong choice below which the agent acts without asking."""
LATER_WORTH = 0.08
"""What one bit about a taste is worth for later requests, in right choices."""
LEAST_GAIN = 0.03
LEAST_LATER_GAIN = 0.1
RECENT = 12
ANSWERS_LAST = 30 * 24 * 3600


class Inquiry(NamedTuple):
    """A question to ask: about the values of one attribute or, with `options`, about those."""

    traits: dict[Value, Trait]
    options: tuple[Option, ...] = ()
    for_later: bool = False


def best_inquiry(
    outlook: Outlook,
    ahead: Forecast,
    asked: Iterable[tuple[Value, ...]] = (),
    closed: Container[str] = (),
) -> Inquiry | None:
    """The values of earlier questions are not `asked` again, and no `closed` attribute at all."""
    done = {frozenset(values) for values in asked}
    if risky(ahead):
        return _about_attribute(outlook, ahead, done, closed, LEAST_GAIN) or _about_options(
            ahead, done
        )
    # Coming back empty-handed is an interruption too, so a question then costs less.
    unsettled = [ahead] if ahead.options[0] is None else []
    # A recent miss that is still unexplained would be missed again.
    for _, evidence, _ in outlook.entries[: -RECENT - 1 : -1]:
        occasion = evidence.occasion
        if occasion and occasion.described and evidence.accepted is False and not evidence.wanted:
            again = forecast(outlook, occasion.options, allow_none=occasion.allow_none)
            unsettled += [again] * risky(again)
    for doubt in unsettled:
        if inquiry := _about_attribute(outlook, doubt, done, closed, LEAST_LATER_GAIN):
            return inquiry._replace(for_later=doubt is not ahead)
    return None


def risky(ahead: Forecast) -> bool:
    return bool(1 - ahead.chances[0] >= TOLERATED_RISK)


def _about_attribute(
    outlook: Outlook,
    ahead: Forecast,
    done: set[frozenset[Value]],
    closed: Container[str],
    least_gain: float,
) -> Inquiry | None:
    options = [option for option in ahead.options if option]
    # An answer that left a doubt standing would leave it again.
    repeats = Counter(frozenset(entry.evidence.listed) for entry in outlook.entries[-RECENT:])
    terse = _terseness(outlook)

    def gain(values: tuple[Value, ...]) -> float:
        states = [ahead.states[value] for value in values]
        favourite_only = [np.maximum(state, 0) for state in states]
        expected = (1 - terse) * _gain(ahead, states) + terse * _gain(ahead, favourite_only)
        return expected * 0.3 ** repeats[frozenset(values)]

    # Asked again, "nothing else" would be heard as taking back what they have just said.
    claims = (claim for answer in outlook.wishes[1:] for claim in answer.claims)
    settled = {
        c.value.slot for c in claims if c.value and c.stance in (Stance.LIKED, Stance.FAVOURITE)
    }
    shrugs = {
        answer.listed[0].slot[:3]
        for answer in outlook.wishes
        if answer.indifferent and answer.listed
    }
    heard = _heard(outlook, ahead)
    settled |= {value.slot for value in heard if value.slot.sort == "member"}
    questions = (
        values
        for values in _attribute_questions(ahead, options, settled)
        if frozenset(values) not in done and values[0].slot[:3] not in shrugs
        if not heard.issuperset(values) and values[0].slot.attribute not in closed
    )
    best, values = max(((gain(values), values) for values in questions), default=(0.0, ()))
    if best <= least_gain:
        return None
    traits = traits_of(options)
    return Inquiry({value: traits[value] for value in values})


def _heard(outlook: Outlook, ahead: Forecast) -> set[Value]:
    """The values that they have lately answered for, with nothing gone wrong since."""
    heard: set[Value] = set()
    since = max((wish.at for wish in outlook.wishes), default=0.0) - ANSWERS_LAST
    for _, evidence, _ in outlook.entries[: -4 * RECENT : -1]:
        spoken_of = {claim.value for claim in evidence.claims if claim.value}
        if evidence.accepted is False or evidence.change or evidence.at < since:
            break
        # To name one member of a list is to say nothing of the others.
        heard |= {v for v in evidence.listed if evidence.indifferent or v.slot.sort != "member"}
        if not evidence.accepted:
            slots = set() if evidence.listed else {value.slot for value in spoken_of}
            heard |= spoken_of | {value for value in ahead.states if value.slot in slots}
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
            if value.slot.attribute and value in ahead.states and value.slot not in settled:
                # A member of a list is at stake if the leaders lack it.
                chance = -chances[option] if value.slot.sort == "member" else chances[option]
                stake = round(1000 * chance) + 20
                stakes[value.slot._replace(member="")][value] += stake
    questions, whole = [], round(1000 * ahead.chances.sum())
    for slot, by_value in stakes.items():
        doubt = {
            value: (stake + whole * (slot.sort == "member")) * (0.1 + _bits(ahead.states[value]))
            for value, stake in by_value.items()
        }
        questions.append(tuple(sorted(doubt, key=doubt.__getitem__, reverse=True)[:MAX_CHOICES]))
    return questions


def _terseness(outlook: Outlook) -> float:
    """The chance that an answer names a favourite and says nothing of the other values."""
    answers = [one for _, one, _ in outlook.entries[-500:] if len(one.listed) > 1]
    brief = sum(len(answer.claims) == 1 for answer in answers)
    return brief / (len(answers) + 0.2)


def _bits(states: NDArray[np.int8]) -> float:
    shares = np.bincount(states + 1) / len(states)
    return float(-(shares * np.log2(shares + 1e-12)).sum())


def _gain(ahead: Forecast, states: list[NDArray[np.int8]]) -> float:
    """How many right choices it is worth to learn these states, now and later."""
    answers = np.zeros(len(ahead.best), dtype=np.intp)
    for state in states:
        answers = answers * 3 + state + 1
    right = np.zeros((3 ** len(states), ahead.best.shape[1]))
    np.add.at(right, answers, ahead.best)
    now = right.max(axis=1).sum() / len(answers) - ahead.chances.max()
    return float(now + LATER_WORTH * sum(map(_bits, states)))
