"""The travel environment keeps UserBench's rules, and our scenarios are what they claim."""

import json
import random

import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from penchant import InvalidInputError
from penchant.simulators.benchmarks.userbench import UserBench
from penchant.simulators.files import data_file
from penchant.simulators.harness.jobs import Cast, Job
from penchant.simulators.harness.runs import simulate
from penchant.simulators.users.travel_gym import TravelGym
from penchant.simulators.users.trips import SHAPES, Want, meets, traveller, trip, wants_of

WANTS = {
    "hotel": [Want("hotel", "amenities", "gym"), Want("hotel", "service", "breakfast")],
    "flight": [Want("flight", "path", "direct"), Want("flight", "amenities", "Wi-Fi")],
}
TRIP = trip(WANTS, random.Random(0), "easy", "practice")


def gym(**settings):
    made = TravelGym(**settings)
    made.reset(seed=0, options={"trip": TRIP})
    return made


def test_it_is_a_gymnasium_environment():
    check_env(TravelGym(), skip_render_check=True)


def test_a_third_of_the_statements_are_held_back():
    practice, held_out = data_file("travel_practice.json"), data_file("travel_held_out.json")
    slots = (slot for aspect in data_file("travel.json") for slot in wants_of(aspect).values())
    assert practice.keys() == held_out.keys() == {"/".join(w) for slot in slots for w in slot}
    assert len(practice) >= 80
    assert all(len({*practice[key], *held_out[key]}) == 3 * len(held_out[key]) for key in practice)


@given(st.integers(), st.sampled_from(list(SHAPES)))
def test_right_options_fit_wrong_ones_do_not_and_the_best_counts_fees(seed, level):
    wants = traveller(rng := random.Random(seed), level)
    for name, aspect in trip(wants, rng, level, "practice").aspects.items():
        right, wrong, noise = (listings for _, listings in aspect.options)
        assert (len(right), len(wrong), len(noise)) == (3, 10, 5)
        assert all(meets(one, want) for one in right for want in wants[name])
        assert not any(all(meets(one, want) for want in wants[name]) for one in wrong)
        paid = [want.value for want in wants[name] if want.attribute == "service"]
        totals = {one["id"]: one["cost"] + sum(one["service"][s] for s in paid) for one in right}
        assert totals[aspect.best_id] == min(totals.values())


def test_searches_need_their_arguments_and_every_fifth_fails():
    env, opening = gym(), TRIP.initial_description
    moves = [
        "hotel: anywhere",
        f"hotel: {opening}",
        f"hotel: {opening}",
        "x",
        *[f"flight: {opening}"] * 2,
    ]
    steps = [env.step(f"[search] {move}") for move in moves]
    assert [reward for _, reward, *_ in steps] == [0, 0.2, 0, 0, 0, 0.2]
    assert len(json.loads(steps[1][0])) == 18 and "failed" in steps[4][0]


def test_only_concrete_questions_earn_and_the_third_miss_reveals():
    env = gym()
    said, reward, *_ = env.step("[action] Which amenities do you want in the hotel?")
    assert reward == 0.2 and said in data_file("travel_practice.json")["hotel/amenities/gym"]
    misses = (
        "Any hotel wishes?",
        "What hotel view?",
        "Hotel service, view, room, rating or amenities?",
    )
    steps = [env.step(f"[action] {one}") for one in misses]
    assert [("By the way" in said, reward) for said, reward, *_ in steps] == [(False, 0)] * 2 + [
        (True, 0)
    ]
    assert (steps[-1][-1]["drawn_out"], steps[-1][-1]["volunteered"]) == (0.25, 0.25)
    assert [env.step("")[3] for _ in range(16)] == [False] * 15 + [True]


@pytest.mark.parametrize(("multi", "score"), [(False, 0.4), (True, 1.0)])
def test_single_and_multi_choice_scores(multi, score):
    env, hotel, flight = gym(multi_choice=multi), *TRIP.aspects.values()
    fine = next(one for one in flight.correct_ids if one != flight.best_id)
    for answer in (hotel.options.wrong[0]["id"], hotel.best_id, fine, flight.best_id):
        *_, done, _, info = env.step(f"[answer] {answer}")
    assert (done, info["score"]) == (True, score)


def test_penchant_beats_the_baselines_and_asks_less_next_time():
    scores = simulate(Job(benchmark=UserBench(users=4, trips=2, level="easy", wording="direct")))
    assert (scores["failed"], scores["baselines"]["random"]) == (0, 0.1444)
    assert scores["score"] > 0.5 and scores["drawn_out"] > 0.6
    assert scores["questions_by_trip"]["2"] < scores["questions_by_trip"]["1"]


def test_the_official_shape_with_a_model_as_the_traveller(tmp_path, server):
    aspects = json.loads(TRIP.model_dump_json())["aspects"]
    aspects["flight"]["options"]["wrong"][0] |= {"path": None, "service": None, "time": [2, 3.5]}
    scenario = {"scenario": "hidden", "initial_description": TRIP.initial_description, **aspects}
    path = tmp_path / "travelgym_data_22.json"
    path.write_text(json.dumps({"a": scenario | {"dimensions": list(aspects)}}), "utf-8-sig")
    server.script(text=[lambda body: "1" if "number alone" in str(body) else "I like to work out."])
    benchmark = UserBench(data=tmp_path, choice="multi")
    scores = simulate(Job(benchmark=benchmark, cast=Cast(user_model=server.url)))
    assert (scores["errors"], scores["drawn_out"]) == ([], 1)

    aspects["hotel"]["options"]["correct"][0]["cost"] = "n/a"
    path.write_text(json.dumps({"a": scenario | {"dimensions": ["hotel"]}}))
    with pytest.raises(InvalidInputError, match=r"the cost of H\d+ is not a number"):
        UserBench(data=path).count()

    path.write_text(json.dumps({"a": scenario}))
    with pytest.raises(InvalidInputError, match="dimensions"):
        UserBench(data=path).count()
