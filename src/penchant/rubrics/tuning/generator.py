"""The rubric generator's task: its prompt, its replies, and PARL's reward for one."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from penchant.errors import InvalidInputError
from penchant.language import prompts
from penchant.rubrics.parsing import parse
from penchant.rubrics.proposals import propose
from penchant.rubrics.prose import Prose
from penchant.rubrics.samples import usable
from penchant.rubrics.selection import reward, select
from penchant.rubrics.tuning.loading import writer

TASK = "List rules of style that all these texts follow, one on each line."
TEXTS, RIVALS, SAMPLE, MOST_RULES, REPLIES, VALIDATED = 5, 3, 160, 10, 5, 10


def prompt(texts: Sequence[str]) -> list[dict[str, str]]:
    shown = prompts.data(texts=[prompts.clipped(text, SAMPLE) for text in texts[-TEXTS:]])
    return [{"role": "user", "content": f"{TASK}\n{shown}"}]


def sentences(reply: str) -> list[str]:
    lines = (line.strip(" -*") for line in reply.splitlines())
    return list(dict.fromkeys(line for line in lines if 0 < len(line) <= 300))[:MOST_RULES]


def reward_of(
    reply: str, own: Sequence[str], rivals: Sequence[str], variant: Literal["A", "B"]
) -> float:
    """Code marks the rules, so a line that it cannot count is as good as unparsable."""
    rules = {rule.matter: rule for line in sentences(reply) if (rule := parse(line))}.values()
    mine, theirs = (
        np.array([[rule.mark(prose) for prose in map(Prose, texts)] for rule in rules])
        for texts in (own, rivals)
    )
    return reward(mine, theirs, variant)


def tasks(authors: Mapping[str, Sequence[str]], count: int, seed: int) -> Iterator[dict[str, Any]]:
    """A few texts of one author's, a few rivals, and the short rules that counting finds."""
    if len(authors) < 2:
        raise InvalidInputError("Training a rubric generator takes texts by two authors or more.")
    texts = {name: usable(own, f"{name}'s") for name, own in authors.items()}
    rng, names = random.Random(seed), sorted(texts)
    for number in range(count):
        name = names[number % len(names)]
        others = [text for other in names if other != name for text in texts[other]]
        own = rng.sample(texts[name], min(TEXTS, len(texts[name])))
        rivals = rng.sample(others, min(20, len(others)))
        plain = [one for one in propose(own, rivals) if len(one.text) < 60]
        example = "\n".join(one.text for one in select(plain, len(own))[:4])
        yield {
            "prompt": prompt([one.text for one in own]),
            "completion": [{"role": "assistant", "content": example}],
            "own": [one.text for one in own],
            "rivals": [one.text for one in rivals[:RIVALS]],
        }


def survivors(reply: str, own: Sequence[Prose]) -> list[str]:
    """The rules of a reply that hold on every one of the texts."""
    rules = ((line, parse(line)) for line in sentences(reply))
    return [line for line, rule in rules if rule and all(rule.mark(text) > 0.5 for text in own)]


def proposals_from(folder: Path, texts: Sequence[str]) -> list[str]:
    """Of five sets that a trained generator writes, the one in which most rules survive."""
    if not (folder / "adapter_config.json").is_file():
        raise InvalidInputError(f"{folder} holds no generator. Make one with train rubrics.")
    own = usable(texts, "the person's")[-VALIDATED:]
    asked = prompt([one.text for one in own])
    replies = (writer().complete(folder, asked, sample=True) for _ in range(REPLIES))
    return max((survivors(reply, own) for reply in replies), key=len)
