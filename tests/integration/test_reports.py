"""Runs that can be trusted, the files of each benchmark, and the report in a browser."""

import json
import random

import pytest

from penchant.simulators.agents.base import Agent, Move
from penchant.simulators.benchmarks.chats import Chats
from penchant.simulators.benchmarks.choices import Choices
from penchant.simulators.benchmarks.pahf import Shopping
from penchant.simulators.benchmarks.personalens import PersonaLens
from penchant.simulators.benchmarks.prefeval import PrefEval
from penchant.simulators.benchmarks.searches import Searches
from penchant.simulators.benchmarks.style import Style
from penchant.simulators.benchmarks.userbench import UserBench
from penchant.simulators.harness.jobs import Cast, Job
from penchant.simulators.harness.runs import Run, simulate
from penchant.simulators.harness.scores import shown
from penchant.simulators.report.page import write_report
from penchant.simulators.users.trips import traveller, trip

SMALL = "simulate", "shopping", "--users", 2, "--passes", 1
FIRST = f"{__name__}:First"


class First(Agent):
    confidence, is_broken = 0.5, False

    def __init__(self, model):
        pass

    async def request(self, user, ask):
        await self.hear(user, ask.text)
        return Move(choice=ask.options[0], confidence=self.confidence)

    async def answer(self, user, text):
        return Move()

    async def hear(self, user, text):
        if self.is_broken:
            raise ConnectionError("401")


def run(benchmark, folder=None, agent=FIRST):
    return simulate(Job(benchmark=benchmark, cast=Cast(agent=agent)), folder)


@pytest.fixture
def opened(browser, tmp_path):
    def show(*folders, **screen):
        write_report(folders, file := tmp_path / "report.html")
        (page := browser.new_page(**screen)).goto(file.as_uri())
        return page

    return show


def test_nothing_of_the_users_is_overwritten(cli, tmp_path):
    (own := tmp_path / "settings.json").write_text('{"theme": "dark"}')
    assert "not a run's" in cli(*SMALL, "--out", tmp_path, code=1)
    assert "holds no scores" in cli(*SMALL, "--json", own, code=1)
    cli(*SMALL, "--agent", FIRST, "--out", folder := tmp_path / "run")
    scores = (folder / "scores.json").read_text()
    assert "not a report" in cli("report", folder, "-o", folder / "scores.json", code=1)
    assert (own.read_text(), (folder / "scores.json").read_text()) == ('{"theme": "dark"}', scores)
    for _ in range(2):
        cli("report", folder, "-o", tmp_path / "report.html")


def test_failures_are_tried_again_and_a_finished_run_says_so(tmp_path, monkeypatch, caplog):
    benchmark = Shopping(users=2, passes=1)
    with monkeypatch.context() as patch:
        patch.setattr(First, "is_broken", True)
        assert run(benchmark, tmp_path)["failed"]
    assert (mended := run(benchmark, tmp_path)) == run(benchmark) and not caplog.text
    assert run(benchmark, tmp_path) == mended and "Nothing was run" in caplog.text
    assert mended["cost"]["agent's calls"] is None


@pytest.mark.parametrize("benchmark", [PersonaLens(), Style(users=2), Choices(users=4)], ids=str)
def test_an_agent_that_raises_scores_nothing(benchmark, monkeypatch):
    monkeypatch.setattr(First, "is_broken", True)
    assert {figure["value"] for figure in run(benchmark)["headline"]} == {0}


def test_a_run_that_cannot_be_what_was_asked_is_refused(cli, tmp_path, monkeypatch):
    assert "only Penchant" in cli("simulate", "crowd", "--agent", "no-memory", code=1)
    cli(*SMALL, "--agent", "pechant", "--out", tmp_path / "typo", code=1)
    assert not (tmp_path / "typo").exists()
    monkeypatch.setattr(First, "confidence", 87)
    assert "from 0 to 1" in run(Shopping(users=1, passes=1))["errors"][0]


def test_the_terminal_the_file_and_the_page_agree(cli, tmp_path, opened):
    said = cli(
        "simulate", "userbench", "--users", 3, "--trips", 2, "--agent", FIRST, "--out", tmp_path
    )
    page, scores = opened(tmp_path), json.loads((tmp_path / "scores.json").read_text())
    assert scores["headline"][0]["value"] == scores["score"] and len(scores["headline"]) == 3
    for figure, table in zip(scores["headline"], page.locator(".figure").all(), strict=True):
        for value in (figure["value"], *figure["interval"], *figure["baselines"].values()):
            assert 0 <= value <= 1
            assert shown(value, figure) in said and shown(value, figure) in table.inner_text()


def test_every_wrong_task_can_be_found(tmp_path, opened):
    run(Shopping(users=10, passes=1), tmp_path)
    wrong = [one for one in Run(tmp_path).episodes() if not one.measures["success"]]
    page, last = opened(tmp_path), max(wrong, key=lambda one: one.number)
    for summary in (".run > summary", ".wrong-tasks > summary"):
        page.click(summary)
    assert page.locator("article.wrong").count() == len(wrong)
    page.fill("input", last.person)
    page.select_option("select", last.phase)
    left = page.locator("article.wrong:not([hidden])")
    assert left.count() == sum((e.person, e.phase) == (last.person, last.phase) for e in wrong)
    assert last.answer and last.answer in left.first.text_content()
    assert last.missed and last.missed in left.first.text_content()


def test_nine_runs_can_be_told_apart_on_a_dark_phone(tmp_path, opened):
    folders = [tmp_path / f"{'很长的名字' * 8}{seed}" / "run" for seed in range(9)]
    for seed, folder in enumerate(folders):
        run(Shopping(users=2, passes=1, seed=seed), folder)
    page = opened(*folders, viewport={"width": 360, "height": 700}, color_scheme="dark")
    legend = page.locator(".legend li").all_inner_texts()
    assert all(f"{n}/run" in line and f"seed: {n}" in line for n, line in enumerate(legend))
    style = "(all, name) => all.map(one => getComputedStyle(one)[name])"
    assert len({*page.eval_on_selector_all(".legend .key", style, "backgroundColor")}) == 9
    assert page.eval_on_selector_all("html", style, "backgroundColor") == ["rgb(20, 23, 28)"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("svg text").first.bounding_box()["height"] >= 12


def test_userbenchs_files_give_nothing_away(tmp_path):
    rng = random.Random(0)
    given = trip(traveller(rng, "hard"), rng, "", "direct").model_dump()
    for aspect in (aspects := given.pop("aspects")).values():
        options = aspect["options"]
        options["wrong"] += [one | {"id": f"{one['id']}b"} for one in options["wrong"]]
        for sort, own in options.items():
            options[sort] = [one | {"type": sort, "reason": "why"} for one in own]
    scenario = given | aspects | {"dimensions": [*aspects]}
    (file := tmp_path / "travelgym_data_44.json").write_text(json.dumps({"1": scenario}))
    scores = run(benchmark := UserBench(data=file), tmp_path / "run")
    assert [*scores["score_by_level"]] == ["hard"] and not scores["failed"]
    assert {len(a.options.wrong) for a in benchmark.official[0].aspects.values()} == {10}
    assert "reason" not in (tmp_path / "run" / "transcripts.jsonl").read_text()


def test_a_stray_copy_among_prefevals_topics_is_not_counted(tmp_path):
    (folder := tmp_path / "benchmark_dataset" / "mcq_options").mkdir(parents=True)
    for name, thing in (("shop_home", "lamp"), ("shop_home copy", "lamp"), ("pets", "cat")):
        item = {"preference": f"I love a red {thing}.", "question": f"Which {thing}?"}
        options = {"classification_task_options": [f"A red {thing}", f"A blue {thing}"]}
        (folder / f"{name}.json").write_text(json.dumps([item | options]))
    assert run(PrefEval(data=tmp_path), agent="penchant")["by_topic"] == {"pets": 1, "shop_home": 1}


def test_files_of_searches_choices_authors_and_errands_are_read(tmp_path):
    def saved(name, *lines):
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    lamps = [{"label": name, "attributes": {"colour": name}} for name in ("red", "blue")]
    shop = {
        "kind": "lamp",
        "catalogue": lamps,
        "cases": [{"messages": ["blue"], "right": ["blue"]}],
    }
    task = {"options": [{"price": 9}, {"price": 7}], "chosen": 1}
    people = (json.dumps({"person": name, "tasks": [task] * 8}) for name in "ab")
    manners = {"mo": "yep... {} is fine by me... ta", "pat": "I have reviewed {}; it is in order."}
    texts = (
        json.dumps({"author": name, "text": manner.format(f"item {number}")})
        for name, manner in manners.items()
        for number in range(12)
    )
    errand = "USER\tI need a train to Ely.", "SYSTEM\tWhen?", "USER\tI'm allergic to peanuts."
    for benchmark, figure, value in (
        (Searches(data=saved("shops.json", json.dumps([shop]))), "all searches", 1),
        (Choices(data=saved("panel.jsonl", *people)), "predicted alone", 1),
        (Style(data=saved("authors.jsonl", *texts), ablations=False), "AUC", 1),
        (
            Chats(data=saved("errands.txt", *errand), people="all"),
            "messages that store anything",
            0.5,
        ),
    ):
        headline = run(benchmark, agent="penchant")["headline"]
        assert {one["name"]: one["value"] for one in headline}[figure] == value
