"""The benchmarks measure what they say, and the agent does well on small runs of them."""

import shutil
from string import Formatter

import pytest

from penchant.simulators.benchmarks.crowd import Crowd
from penchant.simulators.benchmarks.pahf import Embodied, Shopping
from penchant.simulators.benchmarks.personalens import PersonaLens
from penchant.simulators.benchmarks.prefeval import PrefEval
from penchant.simulators.benchmarks.style import Style
from penchant.simulators.benchmarks.writing import Writing
from penchant.simulators.files import data_file
from penchant.simulators.harness.jobs import Cast, Job
from penchant.simulators.harness.runs import Run, simulate
from penchant.simulators.users.pahf import Manner, best_for
from penchant.simulators.users.pahf_generator import shopper


def run(benchmark, out=None, **cast):
    scores = simulate(Job(benchmark=benchmark, cast=Cast(**cast)), out)
    assert scores["errors"] == []
    return scores


def test_both_channels_beat_each_alone_and_no_memory():
    agents = "penchant", "pre-only", "post-only", "no-memory"
    runs = {agent: run(Embodied(users=2), agent=agent) for agent in agents}
    errors = {agent: sum(scores["cumulative_error"].values()) for agent, scores in runs.items()}
    assert errors.pop("penchant") < min(errors.values())
    assert min(runs["penchant"]["success"].values()) > 0.8
    assert max(runs["no-memory"]["success"].values()) < 0.55


def test_wrong_feedback_is_wrong_and_a_gradual_change_is_gradual():
    liar = shopper(0, Manner(noise=1.0))
    thanks = {*data_file("held_out.json")["thanks"], *data_file("held_out.json")["thanks_none"]}
    for task in liar.phases[0]:
        right = next((option for option in task.options if option.id in task.right), None)
        assert liar.react(task, right) not in thanks or len(task.right) == 4

    slow = shopper(0, Manner(change="gradual"))
    shares = []
    for slow.progress in (-1, 0.33, 0.67):
        shares.append(sum(map(slow.has_changed, slow.persona)) / len(slow.persona))
    assert 0 == shares[0] < shares[1] < shares[2] == 1


def test_the_two_sets_of_wordings_say_the_same_things_differently():
    practice, held_out = data_file("practice.json"), data_file("held_out.json")
    assert practice.keys() == held_out.keys()
    for meaning in practice:
        assert not set(practice[meaning]) & set(held_out[meaning])
        fields = [
            {f for _, f, _, _ in Formatter().parse(t) if f}
            for t in practice[meaning] + held_out[meaning]
        ]
        assert len({frozenset(names - {"y"}) for names in fields}) == 1


def test_pahfs_shopping_files_agree_with_the_rule(outside_data):
    people = Shopping(data=outside_data("data/pahf")).people
    assert [sum(len(person.phases[n]) for person in people) for n in range(4)] == [900] * 4
    for person in people:
        for progress, tasks in zip((-1, -1, 0, 1), person.phases, strict=True):
            person.progress = progress
            assert all(task.right <= best_for(person.persona, task.options) for task in tasks)


def test_pahfs_repository_layout(outside_data, tmp_path):
    data = outside_data("data/pahf")
    shutil.copytree(data / "embodied", tmp_path / "data" / "embodied" / "scenarios")
    assert Embodied(data=data).person(0).phases == Embodied(data=tmp_path).person(0).phases


@pytest.mark.parametrize("benchmark", [Shopping, Embodied])
def test_a_sample_of_pahf(outside_data, benchmark):
    success = run(benchmark(data=outside_data("data/pahf"), users=1))["success"]
    assert min(success["2"], success["4"]) > 0.85


def test_a_sample_of_prefeval(outside_data):
    scores = run(PrefEval(data=outside_data("data/prefeval"), users=4))
    assert scores["accuracy"] > 0.6 and scores["recalled"] > 0.8


def test_edits_teach_the_counted_standards():
    scores = run(Writing(users=3))
    assert scores["gain"] > 0.25 and scores["in_rubric"]["counted"] > 0.85


def test_the_margin_sets_a_writer_apart():
    steps = run(Style(users=2))["steps"]
    assert steps["both"]["auc"] > 0.9
    assert steps["both"]["own_pass_all"] > steps["neither"]["own_pass_all"]
    assert steps["both"]["rivals_pass_all"] <= steps["self-validation only"]["rivals_pass_all"]


def test_pooling_saves_questions():
    scores = run(Crowd(users=1, settlers=10, newcomers=4, agreement=1))
    assert scores["questions"]["pooled"] < scores["questions"]["alone"]


def test_summaries_are_recovered_and_applied():
    scores = run(PersonaLens())
    assert scores["f1"] > 0.85
    assert scores["applied_unasked"] > 0.8 > 0.1 > scores["asked_what_it_knew"]
    assert run(PersonaLens(users=1, context="none"))["f1"] == 0


@pytest.mark.parametrize("context", ["demographics", "summaries", "situation"])
def test_a_dialogue_is_played_and_judged_with_only_the_context_given(server, tmp_path, context):
    def speak(body):
        part, shown = (message["content"] for message in body["messages"])
        if "TERMINATE" not in part:
            return "It is booked."
        return "TERMINATE" if "booked." in shown.partition("dialogue: ")[2] else "Book my ferry."

    marks = {"completion": True, "naturalness": 4, "coherence": 5, "personalisation": 3}
    server.script(text=[speak], Scales=[marks])
    benchmark = PersonaLens(users=1, dialogues=True, domains="multi", context=context)
    scores = run(
        benchmark, tmp_path, model=server.url, user_model=server.url, judge_model=server.url
    )
    assert scores["overall"].items() >= marks.items()
    assert list(Run(tmp_path).episodes())[-1].lines[1] == ("agent", "It is booked.")
    (heard,) = (str(body) for body in server.requests["text"] if "TERMINATE" not in str(body))
    signs = {"demographics": "retired", "summaries": "morning sailings", "situation": "Laptop"}
    assert [name for name, sign in signs.items() if sign in heard] == [context]
