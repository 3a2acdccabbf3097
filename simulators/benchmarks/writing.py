"""TAHI's setting (arXiv 2609.04141) with a simulated editor: learn standards from edits."""

import random
from collections.abc import AsyncIterator, Sequence
from typing import Any, Literal

from pydantic import Field

from penchant.simulators.agents.base import Agent, Ask
from penchant.simulators.files import data_file
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.users.editor import Editor, Standard, meet
from penchant.simulators.users.mails import Errand, draft

DRAFTS, PROBES, TRIES = 4, 3, 200
WRONG_FACTS = 0.3


class Writing(Benchmark):
    """An editor with hidden standards, two of which change midway, corrects the agent's mails."""

    name = "writing"

    tasks: int = Field(20, ge=2, le=1000, description="How many drafts each editor corrects.")
    tests: int = Field(10, ge=1, le=1000, description="How many times the agent then picks.")
    drafts: Literal["generated", "written"] = Field(
        "generated", description="Whether the agent picks among drafts, or its model writes them."
    )

    def count(self) -> int:
        return self.users or 30

    def needs_model(self) -> bool:
        return self.drafts == "written"

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        name, rng = f"editor-{number + 1}", random.Random(f"{self.seed} {number}")
        editor = Editor(rng)
        for lap in range(1, self.tasks + 1):
            if lap == self.tasks // 2 + 1:
                editor.change()
            episode = Episode(person=name, phase="learn", lap=lap)
            with episode.attempt(success=0, standards_met=0):
                await self._work(episode, editor, rng, stage)
            yield episode
        for _ in range(self.tests):
            with (episode := Episode(person=name, phase="test")).attempt(success=0):
                await _test(episode, editor, rng, stage.agent)
            yield episode
        for one in editor.standards:
            episode = Episode(person=name, phase="standards", group=_sort([one]))
            with episode.attempt(in_rubric=0):
                await _probe(episode, editor, one, rng, stage.agent)
            yield episode

    def headline(self) -> list[Figure]:
        return [
            Figure("picks the right draft", "picked", (("no adaptation", "no_adaptation"),)),
            Figure("counted standards in the rubric", "in_rubric.counted"),
            Figure("other standards in the rubric", "in_rubric.uncounted"),
        ]

    def score(self, tally: Tally) -> dict[str, Any]:
        picked, blind = tally.mean("success", phase="test") or 0, tally.mean("unadapted") or 0
        return {
            "picked": picked,
            "no_adaptation": blind,
            "gain": round(picked - blind, 4),
            "picked_by_rivals": tally.by("group", "success", phase="test"),
            "in_rubric": tally.by("group", "in_rubric"),
            "standards_met_by_task": list(tally.by("lap", "standards_met").values()),
        }

    async def _work(
        self, episode: Episode, editor: Editor, rng: random.Random, stage: Stage
    ) -> None:
        errand, name = Errand.draw(rng), episode.person
        task = episode.say("person", errand)
        if self.drafts == "written":
            text = (await stage.agent.request(name, Ask(task))).text or ""
        else:
            text = await _pick(stage.agent, name, [draft(errand, rng) for _ in range(DRAFTS)])
        broken = editor.broken(episode.say("agent", text))
        episode.measures["success"] = not broken
        episode.missed = " ".join(one.wish for one in broken)
        episode.measures["standards_met"] = 1 - len(broken) / len(editor.standards)
        final = await stage.user(editor.edit, text, stage.voice)
        if rng.random() < WRONG_FACTS:
            parts = data_file("mail.json")
            old, new = rng.choice([(errand.day, parts["days"]), (errand.items[0], parts["items"])])
            final = final.replace(old, rng.choice(new))
        episode.answer = final
        await stage.agent.edited(name, task, text, final)


async def _pick(agent: Agent, user: str, drafts: Sequence[str]) -> str:
    scores = [(await agent.likeness(user, one)).score for one in drafts]
    return drafts[scores.index(max(scores))]


def _flawed(editor: Editor, flaw: Standard, errand: Errand, rng: random.Random) -> str:
    """A draft that breaks this standard and no other."""
    rest = [one for one in editor.standards if one is not flaw]
    for _ in range(TRIES):
        if editor.broken(text := meet(rest, draft(errand, rng))) == [flaw]:
            return text
    raise ValueError(f"No draft breaks only this standard: {flaw.wish}")


async def _test(episode: Episode, editor: Editor, rng: random.Random, agent: Agent) -> None:
    """One draft needs no edit. Each of the others breaks a single standard."""
    errand, flaws = Errand.draw(rng), rng.sample(editor.standards, DRAFTS - 1)
    episode.group, right = _sort(flaws), meet(editor.standards, draft(errand, rng))
    drafts = rng.sample([right, *(_flawed(editor, one, errand, rng) for one in flaws)], DRAFTS)
    episode.measures["unadapted"] = drafts[0] == right
    episode.say("person", errand)
    picked = episode.say("agent", await _pick(agent, episode.person, drafts))
    episode.measures["success"] = picked == right
    episode.answer, episode.missed = right, " ".join(one.wish for one in editor.broken(picked))


async def _probe(
    episode: Episode, editor: Editor, one: Standard, rng: random.Random, agent: Agent
) -> None:
    """A standard is in the rubric if meeting it, all else equal, raises the score every time."""
    episode.say("standard", one.wish)
    rises = []
    for _ in range(PROBES):
        flawed = _flawed(editor, one, Errand.draw(rng), rng)
        before, after = [
            await agent.likeness(episode.person, t) for t in (flawed, meet([one], flawed))
        ]
        rises.append(after.score > before.score)
    episode.measures["in_rubric"] = all(rises)
    if not all(rises):
        episode.answer, episode.missed = "To meet it raises a draft's score.", one.wish


def _sort(standards: Sequence[Standard]) -> str:
    return "counted" if all(one.counted for one in standards) else "uncounted"
