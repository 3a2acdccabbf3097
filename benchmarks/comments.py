"""Whether comments on a draft take effect: `python -m benchmarks.comments FILE [--verbose]`."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from penchant import Penchant, Stance

REQUEST, LATER = "Write a message for me", "Write another message for me"


def outcomes(agent: Penchant, user: str, case: Any) -> Iterator[tuple[str, bool]]:
    """A case with a `better` text is a comment on style. Any other must teach no style."""
    turn = agent.record(user, REQUEST, output=case["draft"])
    agent.feedback(user, turn.id, case["comment"])
    recalled = agent.recall(user, LATER)
    told = [one for one in recalled.preferences if one.stance is Stance.INSTRUCTION]
    if "better" not in case:
        yield "others_ignored", not (recalled.criteria or told)
        return
    yield "in_next_prompt", bool(recalled.criteria or told)
    marked, rise = any(one.counted for one in agent.rubric(user)), 0.0
    if marked:
        rise = agent.score(user, case["better"]).score - agent.score(user, case["draft"]).score
        yield "marked_ones_prefer_the_rewrite", rise > 0
    yield "marked", marked


def measure(path: Path, *, verbose: bool = False) -> dict[str, float]:
    given, found = json.loads(path.read_text("utf-8")), defaultdict(list)
    with tempfile.TemporaryDirectory() as home, Penchant(home=home, environment={}) as agent:
        for number, case in enumerate([*given["style"], *given["other"]]):
            for name, right in outcomes(agent, user := str(number), case):
                found[name].append(right)
                if verbose and not right:
                    print(name, repr(case["comment"]), [p.text for p in agent.preferences(user)])
    return {name: sum(own) / len(own) for name, own in found.items()}


def main(file: Path, verbose: bool = False) -> None:
    for name, share in measure(file, verbose=verbose).items():
        print(f"{name}: {share:.1%}")


if __name__ == "__main__":
    typer.run(main)
