"""Laws of the belief engine, on random evidence."""

import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from penchant import Option, Stance
from penchant.beliefs.asking import best_inquiry
from penchant.beliefs.forecast import forecast
from penchant.beliefs.memory import Memory
from penchant.beliefs.outlook import look
from penchant.beliefs.picture import ACCEPTABLE, DISLIKED, FAVOURITE, NOT_FAVOURITE, Clue, Picture
from penchant.beliefs.preferences import preferences
from penchant.domain.evidence import Claim, Evidence, Occasion
from penchant.domain.options import Slot, Value
from penchant.stores.encoding import read_evidence, write_evidence


class RandomVectors(dict):
    def __missing__(self, text):
        vector = np.random.default_rng(zlib.crc32(text.encode())).normal(size=64)
        return vector / np.linalg.norm(vector)


VECTORS = RandomVectors()
ATTRIBUTES = st.fixed_dictionaries(
    {"colour": st.sampled_from(["red", "blue", "green"])},
    optional={
        "price": st.integers(1, 4),
        "lined": st.booleans(),
        "extras": st.lists(st.sampled_from(["strap", "lock"]), unique=True),
    },
)


@st.composite
def occasions(draw):
    labels = draw(st.lists(st.sampled_from("pqrst"), min_size=1, max_size=4, unique=True))
    described = draw(st.booleans())
    options = [
        Option(x, kind="bag", attributes=draw(ATTRIBUTES)) if described else Option(x)
        for x in labels
    ]
    request = draw(st.sampled_from(["one", "two"]))
    return Occasion(request=request, options=tuple(options), allow_none=draw(st.booleans()))


@st.composite
def histories(draw):
    history = []
    for number, occasion in enumerate(draw(st.lists(occasions(), max_size=10))):
        ids = st.sampled_from([None, *(option.id for option in occasion.options)])
        values = draw(st.lists(st.sampled_from(sorted(occasion.traits)), max_size=2))
        stances = st.sampled_from([Stance.FAVOURITE, Stance.LIKED, Stance.FINE, Stance.DISLIKED])
        evidence = Evidence(
            id=str(number),
            at=1.0 + number,
            source=draw(st.sampled_from(["words", "thumb"])),
            turn_id=str(draw(st.integers(0, 12))),
            occasion=occasion,
            offered=draw(ids),
            wanted=draw(ids),
            accepted=draw(st.booleans()),
            change=draw(st.booleans()),
            claims=tuple(
                Claim(subject=v.name, stance=draw(stances), quote="", value=v) for v in values
            ),
        )
        history.append(evidence)
    return history


def foresee(history, occasion):
    outlook = look(
        history if isinstance(history, Memory) else Memory(history), occasion, VECTORS, 100
    )
    return outlook, forecast(outlook, occasion.options, allow_none=occasion.allow_none)


def chances(history, occasion):
    _, ahead = foresee(history, occasion)
    return dict(zip(ahead.options, ahead.chances.tolist(), strict=True))


@given(histories(), occasions())
def test_beliefs_are_probabilities(history, occasion):
    outlook, ahead = foresee(history, occasion)
    assert sum(weight for weight, _ in outlook.pictures) == pytest.approx(1)
    assert ahead.best.any(axis=1).all()
    for slot in {value.slot for value in occasion.traits}:
        states = outlook.chances(slot).values()
        assert all(min(state) >= 0 and sum(state) <= 1 + 1e-9 for state in states)
        assert sum(top for top, _ in states) <= 1 + 1e-9


@given(histories(), occasions(), st.randoms())
def test_order_of_arrival_and_repeats_do_not_matter(history, occasion, random):
    memory = Memory()
    for evidence in random.sample(history * 2, 2 * len(history)):
        memory.extend([evidence])
        foresee(memory, occasion)
    assert chances(memory, occasion) == chances(history, occasion)
    assert preferences(memory, VECTORS, 100) == preferences(Memory(history), VECTORS, 100)


@given(histories(), occasions())
def test_the_order_of_options_does_not_matter(history, occasion):
    reverse = replace(occasion, options=occasion.options[::-1])
    assert chances(history, reverse) == pytest.approx(chances(history, occasion), abs=0.07)


@given(histories(), occasions())
def test_a_one_off_changes_nothing(history, occasion):
    exceptions = [replace(e, id=f"x{e.id}", turn_id=f"x{e.id}", one_off=True) for e in history]
    assert chances(history + exceptions, occasion) == chances(history, occasion)


@given(histories(), occasions(), st.data())
def test_a_steady_choice_wins_whatever_came_before(history, occasion, data):
    wanted = data.draw(st.sampled_from(occasion.options))
    for number in range(8):
        _, ahead = foresee(history, occasion)
        offered = ahead.options[0] and ahead.options[0].id
        pick = Evidence(
            id=f"pick {number}",
            at=50.0 + number,
            source="pick",
            turn_id=f"pick {number}",
            occasion=occasion,
            offered=offered,
            accepted=offered == wanted.id,
            wanted=None if offered == wanted.id else wanted.id,
        )
        history = [*history, pick]
    assert foresee(history, occasion)[1].options[0] == wanted


@given(histories(), occasions())
def test_a_question_is_short_and_not_repeated(history, occasion):
    outlook, ahead = foresee(history, occasion)
    asked = []
    while inquiry := best_inquiry(outlook, ahead, asked):
        assert 1 <= len(inquiry.traits) <= 4
        assert len({trait.attribute for trait in inquiry.traits.values()}) == 1
        assert tuple(inquiry.traits) not in asked
        asked.append(tuple(inquiry.traits))


@given(histories())
def test_evidence_is_stored_without_loss(history):
    written = [write_evidence(evidence) for evidence in history]
    assert [read_evidence(body) for body in written] == history


@given(
    st.lists(
        st.sampled_from([DISLIKED, FAVOURITE, ACCEPTABLE, NOT_FAVOURITE]), min_size=1, max_size=3
    ),
    st.floats(0.01, 100),
    st.floats(0.05, 0.8),
)
def test_one_clue_follows_bayes_rule_exactly(states, ratio, rate):
    values = [Value(Slot("category", "", str(number)), "v") for number in range(len(states))]
    prior = Picture({}, rate).including(values, rate)

    def three_states(picture, value):
        top, dislike = picture.chances(value.slot)[value.name]
        return np.array([(1 - top) * dislike, (1 - top) * (1 - dislike), top])

    joint, matches = np.ones(()), np.ones(())
    for value, allowed in zip(values, states, strict=True):
        joint = np.multiply.outer(joint, three_states(prior, value))
        matches = np.multiply.outer(matches, allowed)
    joint *= np.where(matches, ratio, 1)

    posterior, _ = prior.given([Clue(tuple(zip(values, states, strict=True)), ratio)])
    exact = joint.reshape(3, -1).sum(axis=1) / joint.sum()
    assert three_states(posterior, values[0]) == pytest.approx(exact)
