"""The shipped weights and the table of foods, against floors on totals."""

import json

from servers import ROOT

from benchmarks import comments, memory, menus
from penchant.simulators.benchmarks.chats import Chats
from penchant.simulators.benchmarks.choices import Choices
from penchant.simulators.benchmarks.searches import Searches
from penchant.simulators.harness.jobs import Job
from penchant.simulators.harness.runs import simulate
from training.evaluate import measure

DATA = ROOT / "benchmarks" / "data"


def test_held_out_statements():
    shares = measure(ROOT / "training" / "statements" / "held_out.jsonl")
    assert shares["right"] >= 0.9 and shares["opposite"] <= 0.03 and shares["junk"] <= 0.06


def test_reported_statements(agent, outside_data):
    wrong = []
    for number, line in enumerate(outside_data("cases/statements.jsonl").read_text().splitlines()):
        case, user = json.loads(line), f"reported-{number}"
        agent.observe(user, case["said"])
        if case["wins"] is None:
            wrong += [case] * bool(agent.export(user)["evidence"])
            continue
        for options in (case["options"], case["options"][::-1]):
            choice = agent.request(user, "Pick one for me", options=options).choice
            wrong += [case] * (choice is None or choice.label != case["wins"])
    assert wrong == []


def test_generated_searches_beat_the_word_matcher():
    scores = simulate(Job(benchmark=Searches()))
    assert scores["all"] >= 0.98 and scores["follow_ups"] >= 0.95
    assert scores["all"] > scores["word_matcher"]["all"] and scores["missed_in_silence"] == 0


def test_real_searches(outside_data):
    scores = simulate(Job(benchmark=Searches(data=outside_data("data/requests.json"))))
    assert scores["all"] >= 0.9 and scores["follow_ups"] >= 0.9


def test_menus():
    scores = menus.measure(DATA / "menus_held_out.json")
    listed, described = scores["allergens"], scores["description"]
    assert listed["unsafe_withheld"] == 1 and listed["safe_warned"] <= 0.05
    assert described["unsafe_silent"] <= 0.005
    assert described["unsafe_withheld"] >= 0.85 and described["safe_withheld"] <= 0.1


def test_facts_changes_and_pasted_text():
    shares = memory.measure(DATA / "memory_practice.json")
    assert shares["recalled"] >= 0.88 and shares["changes"] >= 0.65
    assert shares["pasted_ignored"] >= 0.95 and shares["tasks_ignored"] >= 0.92


def test_comments_on_style():
    shares = comments.measure(DATA / "comments_practice.json")
    assert shares["in_next_prompt"] >= 0.88 and shares["others_ignored"] >= 0.85
    assert shares["marked_ones_prefer_the_rewrite"] >= 0.8


def test_real_chats(outside_data):
    scores = simulate(Job(benchmark=Chats(data=outside_data("data/laps"), people="practice")))
    assert scores["limits_held"] >= 0.8 and scores["tastes_backwards"] <= 0.04


def test_exclusions_are_kept_or_named_as_unmet():
    scores = simulate(Job(benchmark=Searches(data=DATA / "exclusions_practice.json", users=10)))
    assert scores["wrong_offer_in_silence"] <= 0.05
    assert scores["all"] > scores["word_matcher"]["all"]


def test_generated_choosers_are_predicted_as_well_as_by_a_logit():
    scores = simulate(Job(benchmark=Choices(users=20)))
    assert scores["failed"] == 0
    assert scores["alone"]["mean"] >= scores["logit_for_each"]["mean"] - 0.05 > 0.5
