"""Measure the local reader through the public API: `python -m training.evaluate FILE.jsonl`.

Each line has what a person `said`, two `options`, and which one `wins` (null if it holds no taste).
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from penchant import Penchant, Stance


def outcome(agent: Penchant, user: str, case: Any) -> str:
    """A statement counts only if the same option is chosen, on its evidence, in both orders.

    Junk is a taste of their own that they never stated.
    """
    agent.observe(user, case["said"])
    stored = any(not (one.about or one.stance is Stance.FACT) for one in agent.preferences(user))
    if case["wins"] is None:
        return "junk" if stored else "ignored"
    turns = [
        agent.request(user, "Pick one for me", options=options, max_questions=0)
        for options in (case["options"], case["options"][::-1])
    ]
    choices = {turn.choice and turn.choice.label for turn in turns}
    if len(choices) > 1 or not all(turn.because for turn in turns):
        return "missed"
    return "right" if choices == {case["wins"]} else "opposite"


def measure(path: Path, *, verbose: bool = False) -> dict[str, float]:
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as home, Penchant(home=home) as agent:
        for number, case in enumerate(cases):
            counts[result := outcome(agent, str(number), case)] += 1
            if verbose and result not in ("right", "ignored"):
                print(result, case, [one.text for one in agent.preferences(str(number))])
    tasteless = counts["junk"] + counts["ignored"]
    shares = {
        name: counts[name] / (len(cases) - tasteless) for name in ("right", "missed", "opposite")
    }
    return shares | {"junk": counts["junk"] / tasteless}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print each mistake")
    arguments = parser.parse_args()
    for name, share in measure(arguments.file, verbose=arguments.verbose).items():
        print(f"{name}: {share:.1%}")
