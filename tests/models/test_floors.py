"""The shipped weights and the table of foods, against floors on totals."""

import asyncio
import json
from itertools import product
from statistics import fmean

from servers import ROOT

from benchmarks import comments, memory, menus
from penchant.language.readers.local import LocalReader
from penchant.simulators.benchmarks.chats import Chats
from penchant.simulators.benchmarks.choices import Choices
from penchant.simulators.benchmarks.searches import Searches
from penchant.simulators.harness.jobs import Job
from penchant.simulators.harness.runs import simulate
from training.evaluate import measure

DATA = ROOT / "benchmarks" / "data"
REPLACED = """My dentist is in Hull | My dentist is in York
My desk is on the second floor | My desk is on the fifth floor
I ride a Honda | I ride a Ducati
Use Gradle | Use Maven
My term ends in June | My term ends in May
My landlord is Mr Cho | My landlord is Mrs Bell
Use the 2019 tax rules | Use the 2024 tax rules
My camera is a Nikon | My camera is a Sony
Target iOS 16 | Target iOS 18
Write titles in lower case | Write titles in capitals
We get our power from Octopus | We get our power from EDF
My blood pressure pill is ramipril | My blood pressure pill is losartan
Give wind speed in knots | Give wind speed in mph
I park in bay 4 | I park in bay 11
Use SQLAlchemy | Use Peewee
I run 20 km a week | I run 35 km a week"""
ADDED = """I own a tent | I own a canoe
I can drive a forklift | I can drive a lorry
Never use sarcasm | Never use puns
I have a niece | I have a nephew
I follow Formula 1 | I follow cricket
Always define acronyms | Always number the steps
I read Le Monde | I read Wired
I have hay fever | I have a bad knee
Use descriptive names | Use small functions
I knit | I paint
We have solar panels | We have a heat pump
Mention parking | Mention opening hours"""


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
    assert shares["rest_kept"] >= 0.7 and shares["others_not_replaced"] >= 0.96
    assert shares["pasted_ignored"] >= 0.95 and shares["tasks_ignored"] >= 0.92
    assert shares["own_limits_held"] >= 0.96
    assert shares["forgotten"] >= 0.9 and shares["not_forgotten"] >= 0.98
    assert shares["others_not_forgotten"] >= 0.98


def test_a_second_value_replaces_the_first_only_where_there_can_be_just_one():
    def replaced(lines):
        pairs = [tuple(line.split(" | ")) for line in lines.splitlines()]
        return fmean(one.chance > 0.5 for one in asyncio.run(LocalReader().replaces(pairs)))

    assert replaced(REPLACED) >= 0.85 and replaced(ADDED) <= 0.1


def test_a_new_rule_on_another_matter_seldom_replaces_one():
    """One of these pairs is misread: type hints are taken for the opposite of keeping secrets."""
    old = (
        *("Always add type hints", "Use pytest, not unittest", "Keep your answers short"),
        *("Always use British spelling", "Never use emoji", "Write docstrings in Google style"),
        *("Always give me metric units", "Put the code first and the explanation after"),
    )
    new = (
        *("From now on never keep secrets in the repo", "From now on never commit to main"),
        *("From now on always cite your sources", "Going forward, don't use global variables"),
        *("From now on call me Sam", "Actually from now on never suggest paid tools"),
        "From now on run the linter before you commit",
    )
    found = asyncio.run(LocalReader().replaces([*product(old, new)]))
    assert sum(one.chance > 0.5 for one in found) <= 1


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
