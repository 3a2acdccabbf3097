"""Laws of the belief engine, on random evidence."""

import json
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from penchant import Option, Stance
from penchant.beliefs.asking import best_inquiry
from penchant.beliefs.combined import beliefs_about
from penchant.beliefs.features import slope
from penchant.beliefs.forecast import forecast
from penchant.beliefs.memory import Memory
from penchant.beliefs.observations import Observation
from penchant.beliefs.posterior import Posterior
from penchant.beliefs.preferences import preferences
from penchant.domain.evidence import Claim, Evidence, Occasion
from penchant.domain.options import Slot, Value
from penchant.stores.encoding import read_evidence, write_evidence
from penchant.stores.words import filled, taken_apart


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


def remembered(history):
    memory = Memory()
    memory.extend(history, VECTORS)
    return memory


def foresee(history, occasion):
    memory = history if isinstance(history, Memory) else remembered(history)
    beliefs = beliefs_about(memory, occasion, VECTORS, 100)
    return beliefs, forecast(beliefs, occasion.options, allow_none=occasion.allow_none)


def chances(history, occasion):
    _, ahead = foresee(history, occasion)
    return dict(zip(ahead.options, ahead.chances.tolist(), strict=True))


@given(histories(), occasions())
def test_beliefs_are_probabilities(history, occasion):
    beliefs, ahead = foresee(history, occasion)
    mean, variance, veto, correlation = beliefs.posterior.states.swapaxes(0, 1)
    assert (abs(correlation) <= 1 + 1e-9).all()
    assert beliefs.posterior.shares.sum() == pytest.approx(1)
    assert np.isfinite(mean).all() and (variance > 0).all() and ((veto >= 0) & (veto <= 1)).all()
    assert ahead.good.any(axis=1).all() and ahead.chances.sum() >= 1 - 1e-9


@given(histories(), occasions(), st.randoms())
def test_order_of_arrival_and_repeats_do_not_matter(history, occasion, random):
    memory = Memory()
    for evidence in random.sample(history * 2, 2 * len(history)):
        memory.extend([evidence], VECTORS)
        foresee(memory, occasion)
    assert chances(memory, occasion) == chances(history, occasion)
    assert preferences(memory, VECTORS, 100) == preferences(remembered(history), VECTORS, 100)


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
    beliefs, ahead = foresee(history, occasion)
    asked = []
    while inquiry := best_inquiry(beliefs, ahead, asked):
        assert 1 <= len(inquiry.traits) <= 4
        assert len({trait.attribute for trait in inquiry.traits.values()}) == 1
        assert tuple(inquiry.traits) not in asked
        asked.append(tuple(inquiry.traits))


@given(histories())
def test_evidence_is_stored_without_loss(history):
    written = [write_evidence(evidence) for evidence in history]
    assert [read_evidence(filled(*record)) for record in written] == history


@given(st.text('ab .!"\\n\n\x01\u2028é'), st.text())
def test_any_text_comes_back_from_its_sentences(text, label):
    record = {"text": text + label, "label": label}
    assert json.loads(filled(*taken_apart(record))) == record


@given(st.floats(0.02, 0.7), st.integers(0, 3), st.booleans())
def test_one_comparison_has_the_moments_that_sampling_gives(veto_rate, earlier, agrees):
    red, blue = (Value(Slot("category", "bag", "colour"), name) for name in ("red", "blue"))
    before = Posterior().learned(Observation(better={red: 1, blue: 1}), 0, veto_rate)
    for _ in range(earlier):
        before = before.given(Observation(better={red: 1}, worse=[{blue: 1}], slip=0))
    winner, loser = (red, blue) if agrees else (blue, red)
    after = before.given(Observation(better={winner: 1}, worse=[{loser: 1}], slip=0))

    rng, (mean, variance, veto) = np.random.default_rng(0), before.merged[:3]
    weights, vetoes = rng.normal(mean, variance**0.5, (40_000, 2)), rng.random((40_000, 2)) < veto
    worth, won, lost = (
        weights + rng.normal(size=(40_000, 2)),
        *map(after.columns.get, (winner, loser)),
    )
    kept = vetoes[:, lost] | (worth[:, won] > worth[:, lost])
    sampled = [weights[kept].mean(axis=0), weights[kept].var(axis=0), vetoes[kept].mean(axis=0)]
    assert after.merged[:3] == pytest.approx(np.array(sampled), abs=0.04)


@given(st.lists(st.tuples(st.floats(0.2, 2), st.floats(-2, 2)), min_size=1, max_size=8))
def test_ratings_of_one_value_and_a_price_give_the_exact_joint_posterior(ratings):
    price = slope(Slot("direction", "room", "price"))
    sea = Value(Slot("category", "room", "view"), "sea")
    beliefs = Posterior().learned(Observation(better={sea: 1, price: 1}), 0, 0.1)
    at = [beliefs.columns[sea], beliefs.columns[price]]
    mean, precision = beliefs.prior[0, at], np.diag(1 / beliefs.prior[1, at])
    for size, rating in ratings:
        beliefs = beliefs.given(Observation(better={sea: 1, price: size}, rating=rating, slip=0))
        row, earlier = np.array([1, size]), precision @ mean
        precision = precision + np.outer(row, row)
        mean = np.linalg.solve(precision, earlier + row * rating)
    assert beliefs.merged[0, at] == pytest.approx(mean)
    assert beliefs.merged[1, at] == pytest.approx(np.linalg.inv(precision).diagonal())
