"""PrefEval's multiple-choice questions (arXiv 2502.09597), with every topic in memory at once."""

import random
from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from penchant import InvalidInputError, Option
from penchant.simulators.agents.base import Ask
from penchant.simulators.files import load_json
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally


class Item(BaseModel):
    preference: str
    question: str
    options: list[str] = Field(alias="classification_task_options", min_length=2)
    """The first is right."""


class PrefEval(Benchmark):
    """PrefEval's multiple choice. Each person holds a preference from every topic at once."""

    name = "prefeval"
    has_curve = False

    data: Path = Field(description="A folder of topics, or PrefEval's repository.")

    @cached_property
    def topics(self) -> dict[str, list[Item]]:
        folder = self.data / "benchmark_dataset" / "mcq_options"
        paths = sorted((folder if folder.is_dir() else self.data).glob("*.json"))
        topics: dict[str, list[Item]] = {}
        for path in sorted(paths, key=lambda path: len(path.stem)):
            # The repository holds a copy of one topic, under a longer name.
            items = load_json(path, list[Item])
            if not any(path.stem.startswith(n) or items == own for n, own in topics.items()):
                topics[path.stem] = items
        if not topics or not all(topics.values()):
            raise InvalidInputError(f"There are no questions in {self.data}, or a topic is empty.")
        return dict(sorted(topics.items()))

    def count(self) -> int:
        return len(max(self.topics.values(), key=len)[: self.users])

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        """A short topic's items are held again by later people, but not asked again."""
        name, agent = f"person-{number + 1}", stage.agent
        rng = random.Random(f"{self.seed} {name}")
        holds = {topic: items[number % len(items)] for topic, items in self.topics.items()}
        for item in rng.sample(list(holds.values()), len(holds)):
            with (told := Episode(person=name, phase="tell")).attempt():
                said = await stage.user(stage.voice.reword, item.preference, "")
                await agent.hear(name, told.say("person", said))
            yield told
        for topic, item in holds.items():
            if number >= len(self.topics[topic]):
                continue
            labels = dict.fromkeys(rng.sample(item.options, len(item.options)))
            asked = Episode(person=name, phase="test", group=topic, answer=item.options[0])
            with asked.attempt(success=0, recalled=0, chance=1 / len(labels)):
                recalled = await agent.recalled(name, asked.say("person", item.question))
                asked.say("on offer", "\n".join(labels))
                move = await agent.request(name, Ask(item.question, tuple(map(Option, labels))))
                right = asked.say("agent", move.choice) == item.options[0]
                asked.measures |= {"success": right, "recalled": item.preference in recalled}
                asked.missed = "" if right else item.preference
            yield asked

    def headline(self) -> list[Figure]:
        return [
            Figure("accuracy", "accuracy", (("chance", "chance"),)),
            Figure("recalled", "recalled"),
        ]

    def score(self, tally: Tally) -> dict[str, Any]:
        return {
            "accuracy": tally.mean("success"),
            "chance": tally.mean("chance"),
            "recalled": tally.mean("recalled"),
            "by_topic": tally.by("group", "success"),
        }
