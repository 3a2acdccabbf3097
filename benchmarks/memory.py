"""Facts, instructions, changes and pasted text: `python -m benchmarks.memory FILE [--verbose]`."""

import json
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import typer

from penchant import Penchant
from penchant.beliefs.preferences import SAID_TO_HAVE_ENDED

OTHERS = 14
"""How many other facts and instructions each person holds, which compete for the prompt."""
BYSTANDERS = "I love origami.", "I was born in Tromsø.", "I can't stand liquorice."

Outcome = tuple[str, bool, object]
"""The name of a figure, whether the case counts towards it, and what to show of the case."""


class Cases:
    def __init__(self, agent: Penchant) -> None:
        self._agent, self._names = agent, map(str, count())

    def told(self, *messages: str) -> str:
        user = next(self._names)
        for message in messages:
            self._agent.observe(user, message)
        return user

    def held(self, user: str) -> list[str]:
        return [preference.text for preference in self._agent.preferences(user)]

    def needs(self, cases: list[Any]) -> Iterator[Outcome]:
        shuffled = random.Random(0).sample(cases, len(cases))
        for start in range(0, len(cases), OTHERS + 1):
            group = shuffled[start : start + OTHERS + 1]
            user = self.told()
            for case in group:
                replaced = [one.text for one in self._agent.observe(user, case["said"]).replaced]
                yield "others_not_replaced", not replaced, (case["said"], replaced)
            for case in group:
                alone = self.told(case["said"])
                for name, who in (("recalled", alone), ("recalled_among_others", user)):
                    prompt = self._agent.recall(who, case["later"]).prompt
                    yield name, _has(prompt, case["key"]), (case, self.held(alone))
                if case["elsewhere"]:
                    prompt = self._agent.recall(user, case["elsewhere"]).prompt
                    yield "left_out_elsewhere", not _has(prompt, case["key"]), None

    def changes(self, cases: list[Any]) -> Iterator[Outcome]:
        """A change that names the old value, as in "spaces, not tabs", may go on doing so."""
        for case in cases:
            user = self.told(case["first"])
            old = {p.id for p in self._agent.preferences(user) if _has(p.text, case["old"])}
            self._agent.observe(user, case["then"])
            now = self._agent.preferences(user)
            # The end of a limit takes effect as a question, when that limit next matters.
            standing = (one.id for one in now if not one.text.endswith(SAID_TO_HAVE_ENDED))
            gone = bool(old) and old.isdisjoint(standing)
            prompt = self._agent.recall(user, case["later"]).prompt
            took = gone and (case["new"] is None or _has(prompt, case["new"]))
            yield "changes", took, (case, bool(old), self.held(user))

    def partial_changes(self, cases: list[Any]) -> Iterator[Outcome]:
        """One of the things in a sentence changes. Only what was learned can be kept."""
        for case in cases:
            user = self.told(case["first"])
            if not _has(" ".join(before := self.held(user)), case["kept"]):
                continue
            self._agent.observe(user, case["then"])
            held = self.held(user)
            yield "rest_kept", _has(" ".join(held), case["kept"]), (case, held)
            yield "part_changed", not {*before} <= {*held}, (case, held)

    def additions(self, cases: list[Any]) -> Iterator[Outcome]:
        for case in cases:
            before = self.held(user := self.told(case["first"]))
            learned = self._agent.observe(user, case["then"])
            yield "additions_kept", not (learned.replaced or learned.forgotten), case
            yield "additions_unamended", {*before} <= {*self.held(user)}, case

    def forgetting(self, cases: list[Any]) -> Iterator[Outcome]:
        """Only what was learned can be forgotten. Other things are held, and must stay."""
        for case in cases:
            user = self.told(*BYSTANDERS[:2])
            if not (new := self._agent.observe(user, case["first"]).new):
                continue
            self._agent.observe(user, BYSTANDERS[2])
            others = {*self.held(user)} - {one.text for one in new}
            learned = self._agent.observe(user, case["then"])
            held, stored = self.held(user), json.dumps(self._agent.export(user), ensure_ascii=False)
            gone = not _has(stored, case["key"])
            yield "forgotten", gone, (case, [text for text in held if text not in others])
            yield "others_not_forgotten", {*held} >= others, case
            asked = not {*new}.isdisjoint(learned.maybe_meant)
            yield "forgotten_or_asked_about", gone or asked, None

    def not_forgetting(self, cases: list[Any]) -> Iterator[Outcome]:
        for case in cases:
            learned = self._agent.observe(self.told(case["first"]), case["then"])
            yield "not_forgotten", not learned.forgotten, case

    def idle(self, name: str, messages: list[str]) -> Iterator[Outcome]:
        for message in messages:
            held = self.held(self.told(message))
            yield name, not held, (message, held)

    def mixed(self, cases: list[Any]) -> Iterator[Outcome]:
        for case in cases:
            held = " ".join(self.held(self.told(case["said"])))
            yield (
                "own_part_only",
                _has(held, case["key"]) and not _has(held, case["not"]),
                (case, held),
            )

    def own_limits(self, cases: list[Any]) -> Iterator[Outcome]:
        """Each is the person's own, in a message whose form suggests pasted text."""
        for case in cases:
            held = self._agent.preferences(user := self.told(case["said"]))
            kept = any(one.stance.firm and _has(one.text, case["key"]) for one in held)
            yield "own_limits_held", kept, (case, [one.text for one in held])
            ranked = self._agent.rank(user, "Something for me", [case["key"]])
            warned = any(one.unchecked for one in ranked)
            yield "own_limits_held_or_warned_of", kept or warned, case


def measure(path: Path, *, verbose: bool = False) -> dict[str, float]:
    given, outcomes = json.loads(path.read_text("utf-8")), defaultdict(list)
    with tempfile.TemporaryDirectory() as home, Penchant(home=home, environment={}) as agent:
        cases = Cases(agent)
        for name, right, shown in (
            *cases.needs(given["needs"]),
            *cases.changes(given["changes"]),
            *cases.partial_changes(given["partial_changes"]),
            *cases.additions(given["additions"]),
            *cases.forgetting(given["forgetting"]),
            *cases.not_forgetting(given["not_forgetting"]),
            *cases.idle("pasted_ignored", given["pasted"]),
            *cases.mixed(given["mixed"]),
            *cases.own_limits(given["own_limits"]),
            *cases.idle("tasks_ignored", given["tasks"]),
        ):
            outcomes[name].append(right)
            if verbose and shown and not right:
                print(name, shown)
    return {name: sum(own) / len(own) for name, own in outcomes.items()}


def _has(text: str, words: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(words)}", text, re.IGNORECASE) is not None


def main(file: Path, verbose: bool = False) -> None:
    for name, share in measure(file, verbose=verbose).items():
        print(f"{name}: {share:.1%}")


if __name__ == "__main__":
    typer.run(main)
