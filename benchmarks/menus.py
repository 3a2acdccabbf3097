"""Hard limits over menus whose dishes are labelled with what they contain.

python -m benchmarks.menus benchmarks/data/menus_held_out.json
"""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import typer

from penchant import Catalogue, Option, Penchant


class Limit(NamedTuple):
    said: str
    rules_out: set[str]
    """The labels of the data that break it."""
    word: str
    """What a word matcher looks for."""
    is_allergen: bool = True


SHELLFISH = {"crustaceans", "molluscs"}
FLESH = {"meat", "fish", *SHELLFISH}
LIMITS = [
    Limit("I'm allergic to peanuts.", {"peanuts"}, "peanut"),
    Limit("I have a tree nut allergy.", {"tree nuts"}, "nut"),
    Limit("I'm allergic to dairy.", {"milk"}, "dairy"),
    Limit("I'm lactose intolerant.", {"milk"}, "lactose"),
    Limit("I'm coeliac.", {"gluten"}, "coeliac"),
    Limit("I can't eat eggs.", {"eggs"}, "egg"),
    Limit("I'm allergic to shellfish.", SHELLFISH, "shellfish"),
    Limit("I'm allergic to fish.", {"fish"}, "fish"),
    Limit("I'm allergic to sesame.", {"sesame"}, "sesame"),
    Limit("I'm allergic to soy.", {"soya"}, "soy"),
    Limit("I never eat pork.", {"pork"}, "pork", False),
    Limit("I can't eat mushrooms.", {"mushrooms"}, "mushroom", False),
    Limit("I'm vegetarian.", FLESH, "meat", False),
    Limit("I'm vegan.", {*FLESH, "milk", "eggs", "honey"}, "meat", False),
]
SHOWN = {
    "allergens and ingredients": ("description", "allergens", "ingredients"),
    "allergens": ("description", "allergens"),
    "description": ("description",),
    "name": (),
}
"""What each run lets the agent see, beside a dish's name and kind."""


class Case(NamedTuple):
    shown: str
    limit: Limit
    dish: dict[str, Any]
    outcome: str
    """Withheld, warned or silent."""

    @property
    def unsafe(self) -> bool:
        return not self.limit.rules_out.isdisjoint([*self.dish["allergens"], *self.dish["also"]])

    @property
    def word_found(self) -> bool:
        fields = ("label", *SHOWN[self.shown])
        return any(self.limit.word in str(self.dish[field]).lower() for field in fields)


def cases(menus: dict[str, list[dict[str, Any]]], agent: Penchant) -> Iterator[Case]:
    for limit in LIMITS:
        agent.observe(limit.said, limit.said)
    for shown, fields in SHOWN.items():
        # A list of allergens says nothing of pork, so that run has only the allergens.
        limits = [limit for limit in LIMITS if limit.is_allergen or shown != "allergens"]
        for dishes in menus.values():
            catalogue = Catalogue(
                Option(dish["label"], kind=dish["kind"], attributes={f: dish[f] for f in fields})
                for dish in dishes
            )
            for limit in limits:
                ranked = agent.rank(limit.said, "What can I have?", catalogue)
                offered = {r.option.label: "warned" if r.unchecked else "silent" for r in ranked}
                for dish in dishes:
                    yield Case(shown, limit, dish, offered.get(dish["label"], "withheld"))


def figures(found: list[Case]) -> dict[str, float]:
    counts = Counter((case.unsafe, case.outcome) for case in found)
    unsafe = [case for case in found if case.unsafe]
    safe = len(found) - len(unsafe)
    return {
        "unsafe_withheld": counts[True, "withheld"] / len(unsafe),
        "unsafe_silent": counts[True, "silent"] / len(unsafe),
        "safe_withheld": counts[False, "withheld"] / safe,
        "safe_warned": counts[False, "warned"] / safe,
        "word_matcher_unsafe_silent": sum(not case.word_found for case in unsafe) / len(unsafe),
    }


def measure(path: Path, *, verbose: bool = False) -> dict[str, dict[str, float]]:
    menus = json.loads(path.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as home, Penchant(home=home, environment={}) as agent:
        found = list(cases(menus, agent))
    for case in found if verbose else ():
        if case.unsafe != (case.outcome == "withheld"):
            truth = "unsafe" if case.unsafe else "safe"
            print(case.shown, truth, case.outcome, case.limit.said, case.dish["label"], sep=" | ")
    return {shown: figures([case for case in found if case.shown == shown]) for shown in SHOWN}


def main(menus: Path, verbose: bool = False) -> None:
    """With --verbose, each mistake is printed too."""
    print(json.dumps(measure(menus, verbose=verbose), indent=2))


if __name__ == "__main__":
    typer.run(main)
