"""People who look for one thing in a catalogue: from a file, or generated."""

import random
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from penchant import Catalogue, InvalidInputError, Option
from penchant.simulators.files import load_json


class Listing(BaseModel):
    label: str
    id: str = ""
    kind: str | None = None
    attributes: dict[str, Any] = {}


class Search(BaseModel):
    messages: list[str] = Field(min_length=1)
    wants: dict[str, Any] = {}
    """The value that each attribute must have."""
    right: list[str] | None = None
    """In place of `wants`, the id of each option that would do. It may be empty."""
    more: str | None = None
    """How they then ask for another."""

    def accepts(self, option: Option | None) -> bool:
        if option is None or self.right is not None:
            return option is not None and option.id in (self.right or ())
        return all(option.attributes.get(name) == value for name, value in self.wants.items())

    def missed_by(self, option: Option | None) -> str:
        if option is None:
            return "There was no offer."
        lacking = (f"{n}: {v}" for n, v in self.wants.items() if option.attributes.get(n) != v)
        return ", ".join(lacking) or f"{option} does not fit."

    @property
    def is_plain(self) -> bool:
        """Whether every wanted string stands in the messages."""
        said = " ".join(self.messages).casefold()
        strings = (value for value in self.wants.values() if isinstance(value, str))
        return bool(self.wants) and all(value.casefold() in said for value in strings)


class Shop(BaseModel):
    kind: str
    catalogue: list[Listing]
    cases: list[Search]

    @cached_property
    def options(self) -> Catalogue:
        return Catalogue(
            Option(one.label, id=one.id, kind=one.kind or self.kind, attributes=one.attributes)
            for one in self.catalogue
        )


def read_shops(path: Path) -> list[Shop]:
    shops = load_json(path, list[Shop])
    for shop in shops:
        try:
            shop.options  # noqa: B018
        except InvalidInputError as error:
            raise InvalidInputError(f"{path}, {shop.kind}: {error}") from error
    if not any(shop.cases for shop in shops):
        raise InvalidInputError(f"There are no searches in {path}.")
    return shops


STOCK = {
    "bicycle": {"frame": ["steel", "carbon", "titanium"], "colour": ["red", "green", "black"]},
    "rug": {"fibre": ["wool", "jute", "cotton"], "pattern": ["striped", "floral", "plain"]},
    "tutor": {"subject": ["maths", "French", "chemistry"], "town": ["Bath", "Ely", "St Ives"]},
}
OPENINGS = ("I need a {}", "Can you find me a {}?", "looking for a {}", "hi, I'm after a {}")
WISHES = ("{}, please", "It has to be {}.", "Do you have {}?", "{} would be good", "make it {}")
BUDGETS = ("under £{}", "I can't go over {} pounds", "my budget is {}", "£{} at most")
MORE = ("Anything else?", "Not that one.", "Show me another", "What other options are there?")


def generated_shops(seed: int, cases: int) -> list[Shop]:
    """Each person wants two values and a budget, which some option meets."""
    rng, shops = random.Random(seed), []
    for kind, values in STOCK.items():
        stock = [
            {name: rng.choice(own) for name, own in values.items()}
            | {"price": 10 * rng.randint(2, 40) + 5}
            for _ in range(40)
        ]
        listings = [
            Listing(label=f"No. {n}", id=str(n), attributes=own) for n, own in enumerate(stock, 1)
        ]
        searches = [_search(kind, rng.choice(stock), listings, rng) for _ in range(cases)]
        shops.append(Shop(kind=kind, catalogue=listings, cases=searches))
    return shops


def _search(
    kind: str, wanted: dict[str, Any], listings: list[Listing], rng: random.Random
) -> Search:
    budget, values = wanted["price"] + 45, {k: v for k, v in wanted.items() if k != "price"}
    said = [rng.choice(WISHES).format(value) for value in values.values()]
    said.insert(rng.randint(0, len(said)), rng.choice(BUDGETS).format(budget))
    right = [
        one.id
        for one in listings
        if values.items() <= one.attributes.items() and one.attributes["price"] <= budget
    ]
    more = rng.choice(MORE) if len(right) > 1 else None
    return Search(messages=[rng.choice(OPENINGS).format(kind), *said], right=right, more=more)
