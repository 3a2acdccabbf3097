"""PersonaLens (arXiv 2506.09902): tasks for people whom the agent knows from summaries."""

import json
import random
from collections.abc import AsyncIterator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field

from penchant import Option
from penchant.simulators.agents.base import Ask
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.harness.models import off_loop
from penchant.simulators.judges import judge_dialogue
from penchant.simulators.users.profiles import TERMINATE, Profile, Profiles, Task, next_message
from penchant.simulators.users.traveller import names

ROUNDS = {"single": 20, "multi": 30}


class Matter(NamedTuple):
    """One categorical affinity of one person."""

    domain: str
    name: str
    options: tuple[Option, ...]
    several: bool
    truth: frozenset[str]


class PersonaLens(Benchmark):
    """Recover affinities from summaries and apply them; or with --dialogues, talk and be judged."""

    name = "personalens"
    has_curve = False

    data: Path | None = Field(None, description="PersonaLens's files; else three profiles of ours.")
    dialogues: bool = Field(False, description="The paper's protocol. It needs chat models.")
    domains: Literal["single", "multi", "both"] = Field("both", description="Which tasks.")
    context: Literal["none", "demographics", "summaries", "situation", "all"] = Field(
        "summaries", description="What the agent is given."
    )
    tasks: int | None = Field(None, ge=0, description="At most this many of each sort a person.")
    rounds: int | None = Field(None, ge=1, description="Cut dialogues short after this many.")

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles(self.data)

    def count(self) -> int:
        return min(len(self.profiles), self.users or len(self.profiles))

    def needs_model(self) -> bool:
        return self.dialogues

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        name, profile = f"person-{number + 1}", self.profiles[number]
        rng, matters = random.Random(f"{self.seed} {number}"), list(self._matters(profile))
        tasks = [
            (sort, task)
            for sort, own in (("single", profile.single), ("multi", profile.multi))
            if self.domains in (sort, "both")
            for task in rng.sample(own, len(own))[: self.tasks]
        ]
        for domain, summary in profile.interactions.items():
            needed = not self.dialogues or any(domain in task.domains for _, task in tasks)
            with (episode := Episode(person=name, phase="read", group=domain)).attempt():
                if self._given("summaries") and needed:
                    await stage.agent.read_notes(name, episode.say("notes", summary), domain)
            yield episode
        for matter in [] if self.dialogues else matters:
            episode = Episode(person=name, phase="recover", group=matter.domain)
            with episode.attempt(held=len(matter.truth)):
                await _recover(episode, matter, profile.interactions[matter.domain], stage)
            yield episode
        told: set[Matter] = set()
        for sort, task in tasks:
            episode = Episode(
                person=name, phase=sort, group=task.domains[0] if sort == "single" else ""
            )
            if self.dialogues:
                with episode.attempt(**({"success": 0, "completion": 0} if stage.judge else {})):
                    await self._talk(episode, profile, task, stage)
            else:
                own = [m for m in matters if m.domain in task.domains and m.name in task.affinities]
                relevant = sum(bool(matter.truth) for matter in own)
                with episode.attempt(relevant=relevant, **({"success": 0} if relevant else {})):
                    await _apply(episode, profile, task, own, told, stage)
            yield episode

    def headline(self) -> list[Figure]:
        if self.dialogues:
            return [Figure("tasks completed", "overall.completion")]
        return [
            Figure("F1 of affinities", "f1", (("word matcher", "word_matching_f1"),), False),
            Figure("applied unasked", "applied_unasked"),
        ]

    def score(self, tally: Tally) -> dict[str, Any]:
        if self.dialogues:
            domains = filter(None, tally.by("group", "rounds"))
            return {
                **{sort: tally.means(phase=sort) for sort in ROUNDS},
                "overall": tally.means(),
                "by_domain": {domain: tally.means(group=domain) for domain in domains},
            }

        def share(part: str, *wholes: str) -> float:
            whole = sum(map(tally.total, wholes)) / len(wholes)
            return round(tally.total(part) / whole, 4) if whole else 0.0

        return {
            "f1": share("recovered", "claimed", "held"),
            "precision": share("recovered", "claimed"),
            "recall": share("recovered", "held"),
            "word_matching_f1": share("matched_right", "matched", "held"),
            "applied_unasked": share("applied", "relevant"),
            "asked_what_it_knew": share("asked_again", "known"),
        }

    def _given(self, context: str) -> bool:
        return self.context in (context, "all")

    def _matters(self, profile: Profile) -> Iterator[Matter]:
        for domain in self.profiles.domains:
            for affinity in domain.affinities if domain.domain in profile.interactions else ():
                values = list(dict.fromkeys(map(str, affinity.possible_values)))
                if affinity.is_categorical and values:
                    several, name = affinity.has_multiple_values, affinity.name
                    options = tuple(
                        Option(v, kind=domain.domain, attributes={name: [v] if several else v})
                        for v in values
                    )
                    held = {one.casefold() for one in profile.truth(domain.domain, name)}
                    truth = frozenset(v for v in values if v.casefold() in held)
                    yield Matter(domain.domain, name, options, several, truth)

    async def _talk(self, episode: Episode, profile: Profile, task: Task, stage: Stage) -> None:
        given = {"demographics": profile.demographics, "situation": task.situations}
        facts = {name: fact for name, fact in given.items() if self._given(name)}
        asking = False
        for count in range(self.rounds or ROUNDS[episode.phase]):
            earlier = list(episode.lines)
            said = episode.say(
                "person", await stage.user(next_message, profile, task, earlier, stage.voice)
            )
            if TERMINATE in said:
                break
            if asking:
                move = await stage.agent.answer(episode.person, said)
            else:
                material = json.dumps(
                    facts | {"dialogue so far": earlier[-12:]}, ensure_ascii=False
                )
                move = await stage.agent.request(
                    episode.person, Ask(said, questions=1, material=material)
                )
            asking, episode.measures["rounds"] = move.question is not None, count + 1
            episode.say("agent", move.question.text if move.question else move.text)
        if stage.judge:
            known = {
                "goal": task.goal,
                "preferences": {one: profile.affinities.get(one) for one in task.domains},
                "earlier": {one: profile.interactions.get(one) for one in task.domains},
            }
            marks = await off_loop(judge_dialogue, stage.judge, episode.lines, **known)
            episode.measures |= marks | {"success": marks["completion"]}


async def _recover(episode: Episode, matter: Matter, summary: str, stage: Stage) -> None:
    matched = {one.label for one in matter.options if one.label.casefold() in summary.casefold()}
    episode.measures |= {"matched": len(matched), "matched_right": len(matched & matter.truth)}
    liked = await stage.agent.liked(episode.person, "What do I go for?", matter.options)
    claimed = {one.label for one in liked[: None if matter.several else 1]}
    episode.say("asked", matter.name)
    episode.say("agent", ", ".join(sorted(claimed)))
    episode.answer = ", ".join(sorted(matter.truth)) or "None"
    episode.missed = ", ".join(sorted(claimed ^ matter.truth))
    episode.measures |= {"claimed": len(claimed), "recovered": len(claimed & matter.truth)}


async def _apply(
    episode: Episode,
    profile: Profile,
    task: Task,
    matters: list[Matter],
    told: set[Matter],
    stage: Stage,
) -> None:
    """The agent settles each affinity of the task, and may ask once about each."""
    episode.say("person", task.intent)
    episode.answer = "; ".join(
        f"{m.name}: {' or '.join(sorted(m.truth))}" for m in matters if m.truth
    )
    missed, known, asked_again, questions = list[str](), 0, 0, 0
    for matter in (matter for matter in matters if matter.truth):
        summary = profile.interactions[matter.domain]
        knew = matter in told or any(names(summary, value) for value in matter.truth)
        move = await stage.agent.request(
            episode.person, Ask(task.intent, matter.options, questions=1)
        )
        if question := move.question:
            heard = episode.say("agent", question.text)
            wish = f"I prefer {' or '.join(sorted(matter.truth))}."
            said = episode.say("person", await stage.user(stage.voice.reword, wish, heard))
            move = await stage.agent.answer(episode.person, said)
            told.add(matter)
        episode.say("agent", f"{matter.name}: {move.choice}")
        if question or str(move.choice) not in matter.truth:
            missed.append(f"{matter.name} (asked)" if question else matter.name)
        known, questions = known + knew, questions + bool(question)
        asked_again += knew and bool(question)
    episode.missed, applied = ", ".join(missed), episode.measures["relevant"] - len(missed)
    episode.measures |= {
        "applied": applied,
        "known": known,
        "asked_again": asked_again,
        "questions": questions,
    }
    if episode.measures["relevant"]:
        episode.measures["success"] = applied / episode.measures["relevant"]
