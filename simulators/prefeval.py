"""PrefEval's multiple-choice questions (arXiv 2502.09597), with every topic in memory at once."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from penchant import InvalidInputError, ModelError, Penchant
from penchant.simulators.files import load_json


class Item(BaseModel):
    preference: str
    question: str
    options: list[str] = Field(alias="classification_task_options", min_length=2)
    """The first is right."""


@dataclass(frozen=True)
class Holder:
    name: str
    holds: Mapping[str, Item]
    asked: Sequence[str]
    """The topics that this person is tested on. A short topic's items are held again, not asked."""


@dataclass(frozen=True, kw_only=True)
class Result:
    person: str
    topic: str
    correct: bool = False
    recalled: bool = False
    failed: bool = False


def read_holders(data: Path) -> list[Holder]:
    """`data` is a folder of topics, or PrefEval's repository."""
    folder = data / "benchmark_dataset" / "mcq_options"
    topics = {}
    for path in sorted((folder if folder.is_dir() else data).glob("*.json")):
        try:
            topics[path.stem] = TypeAdapter(list[Item]).validate_python(load_json(path))
        except ValidationError as error:
            first = error.errors()[0]
            raise InvalidInputError(
                f"{path} is not in PrefEval's format, at {first['loc']}: {first['msg']}."
            ) from error
    if not topics or not all(topics.values()):
        raise InvalidInputError(f"There are no questions in {data}, or a topic's file is empty.")
    return [
        Holder(
            f"person-{number + 1}",
            {topic: items[number % len(items)] for topic, items in topics.items()},
            [topic for topic, items in topics.items() if number < len(items)],
        )
        for number in range(max(map(len, topics.values())))
    ]


async def play(
    agent: Penchant, holder: Holder, seed: int, step: Callable[[], None]
) -> list[Result]:
    """A question on which a model fails counts as wrong."""
    rng, results = random.Random(f"{seed} {holder.name}"), []
    for item in rng.sample(list(holder.holds.values()), len(holder.holds)):
        with suppress(ModelError):
            await agent.aobserve(holder.name, item.preference)
    for topic in holder.asked:
        item = holder.holds[topic]
        options = list(dict.fromkeys(rng.sample(item.options, len(item.options))))
        try:
            recall = await agent.arecall(holder.name, item.question)
            turn = await agent.arequest(
                holder.name, item.question, options=options, max_questions=0
            )
        except ModelError:
            results.append(Result(person=holder.name, topic=topic, failed=True))
        else:
            correct = turn.choice is not None and turn.choice.label == item.options[0]
            recalled = any(item.preference in one.evidence for one in recall.preferences)
            results.append(
                Result(person=holder.name, topic=topic, correct=correct, recalled=recalled)
            )
        step()
    return results


def score(results: Sequence[Result]) -> dict[str, Any]:
    by_topic = defaultdict(list)
    for result in results:
        by_topic[result.topic].append(result.correct)
    return {
        "questions": len(results),
        "accuracy": fmean(result.correct for result in results),
        "recalled": fmean(result.recalled for result in results),
        "failed": sum(result.failed for result in results),
        "by_topic": {topic: fmean(marks) for topic, marks in sorted(by_topic.items())},
    }
