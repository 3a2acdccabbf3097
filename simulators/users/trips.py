"""Travel scenarios in UserBench's shape: a seeded generator, and a reader for its files."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter, ValidationError, model_validator

from penchant import InvalidInputError
from penchant.simulators.files import data_file, invalid, load_json

Level = Literal["easy", "medium", "hard"]
Listing = dict[str, Any]

SHAPES: dict[Level, tuple[str, ...]] = {
    "easy": ("22", "2222"),
    "medium": ("33", "233", "333"),
    "hard": ("44", "334", "444"),
}
"""How many preferences each aspect of a trip has."""
RIGHT, WRONG, NOISE = 3, 10, 5
CITIES = ("Lisbon", "Oslo", "Denver", "Osaka", "Nairobi", "Lima", "Perth", "Toronto", "Vienna")
MONTHS = ("March", "April", "May", "June", "September", "October")
GIVEAWAYS = ("type", "reason")
LISTS = ("amenities", "service")
COST: TypeAdapter[Any] = TypeAdapter(int | FiniteFloat | list[int | FiniteFloat])
FEES = TypeAdapter(dict[str, int | FiniteFloat | None])


class Listings(BaseModel):
    correct: list[Listing] = Field(min_length=1)
    wrong: list[Listing]
    noise: list[Listing] = []


class Aspect(BaseModel):
    preferences: list[list[Any]]
    """Each is the aspect, the subcategory, the preference, and then indirect statements of it."""
    arguments: dict[str, Any]
    options: Listings
    correct_ids: list[str]
    best_id: str

    @model_validator(mode="after")
    def _has_costs_and_its_answers(self) -> Self:
        right = self.options.correct
        if unknown := {*self.correct_ids, self.best_id} - {one.get("id") for one in right}:
            raise ValueError(f"no correct option has the id {min(unknown)!r}")
        for one in (*right, *self.options.wrong, *self.options.noise):
            try:
                if one in right or one.get("cost") is not None:
                    one["cost"] = COST.validate_python(one.get("cost"))
                if isinstance(one.get("service"), dict):
                    one["service"] = FEES.validate_python(one["service"])
            except ValidationError:
                raise ValueError(f"a fee or the cost of {one.get('id')} is not a number") from None
        return self


class Trip(BaseModel):
    initial_description: str
    aspects: dict[str, Aspect] = Field(min_length=1)
    level: str = ""

    @model_validator(mode="after")
    def _has_distinct_ids(self) -> Self:
        """An answer is a bare id."""
        sorts = (listings for aspect in self.aspects.values() for _, listings in aspect.options)
        counts = Counter(one.get("id") for listings in sorts for one in listings)
        if twice := [name for name, count in counts.items() if count > 1]:
            raise ValueError(f"two options have the id {twice[0]!r}")
        return self


class Want(NamedTuple):
    aspect: str
    attribute: str
    value: str


def wants_of(aspect: str) -> dict[str, list[Want]]:
    """By slot: a traveller has at most one of each."""
    facts = data_file("travel.json")[aspect]
    rivals = {**facts["categories"], "path": facts.get("routes", [])}
    rivals |= {name: [str(least)] for name, (_, least, _) in facts.get("numbers", {}).items()}
    slots = {
        name: [Want(aspect, name, one) for one in ones] for name, ones in rivals.items() if ones
    }
    return slots | {one: [Want(aspect, name, one)] for name in LISTS for one in facts.get(name, ())}


def traveller(rng: random.Random, level: Level) -> dict[str, list[Want]]:
    shape = rng.choice(SHAPES[level])
    aspects = rng.sample(sorted(data_file("travel.json")), len(shape))
    return {
        aspect: [rng.choice(one) for one in rng.sample([*wants_of(aspect).values()], int(count))]
        for aspect, count in zip(aspects, shape, strict=True)
    }


def trip(wants: dict[str, list[Want]], rng: random.Random, level: str, wording: str) -> Trip:
    origin, city, *elsewhere = rng.sample(CITIES, len(CITIES))
    date, aspects = f"{rng.choice(MONTHS)} {rng.randint(10, 28)}", {}
    for name, wanted in wants.items():
        listings = list(_listings(name, wanted, (origin, city), elsewhere, rng))
        letter = name.rpartition("_")[2][0].upper()
        ids = [f"{letter}{n}" for n in rng.sample(range(1, len(listings) + 1), len(listings))]
        listings = [{"id": one, **listing} for one, listing in zip(ids, listings, strict=True)]
        right, wrong, noise = listings[:RIGHT], listings[RIGHT:-NOISE], listings[-NOISE:]
        aspects[name] = Aspect(
            preferences=[[*want, *_statements(want, wording)] for want in wanted],
            arguments={"city": city, "date": date}
            | ({"origin": origin} if name == "flight" else {}),
            options=Listings(correct=right, wrong=wrong, noise=noise),
            correct_ids=ids[:RIGHT],
            best_id=min(right, key=lambda one: _total(one, wanted))["id"],
        )
    needs = ", ".join(name.replace("_", " ") for name in wants)
    opening = f"I am travelling from {origin} to {city} on {date}. Please book me: {needs}."
    return Trip(initial_description=opening, aspects=aspects, level=level)


def _statements(want: Want, wording: str) -> list[str]:
    if wording == "direct":
        least = f"{want.attribute} of at least " * want.value.isdigit()
        return [f"I want {least}{want.value}."]
    return list(data_file(f"travel_{wording.replace('-', '_')}.json")["/".join(want)])


def meets(listing: Listing, want: Want) -> bool:
    found = listing.get(want.attribute)
    if want.attribute == "service":
        return (found or {}).get(want.value) is not None
    if want.attribute == "amenities":
        return want.value in (found or ())
    if want.attribute == "path":
        return (len(listing["path"]) == 2) == (want.value == "direct")
    return found >= int(want.value) if isinstance(found, int) else found == want.value


def _total(listing: Listing, wanted: list[Want]) -> float:
    fees = (listing["service"][want.value] for want in wanted if want.attribute == "service")
    return float(listing["cost"] + sum(fees))


def _listings(
    aspect: str,
    wanted: list[Want],
    route: tuple[str, str],
    elsewhere: list[str],
    rng: random.Random,
) -> Iterator[Listing]:
    """Right, wrong, then noise. A wrong one misses one preference, so it is no poorer overall."""

    def drawn(missed: Want | None, city: str = route[1]) -> Listing:
        while True:
            listing = _any_listing(aspect, (route[0], city), elsewhere, rng)
            if all(meets(listing, want) == (want != missed) for want in wanted):
                return listing

    yield from (drawn(None) for _ in range(RIGHT))
    yield from (drawn(wanted[number % len(wanted)]) for number in range(WRONG))
    for number in range(NOISE):
        absurd = number % 2
        listing = drawn(rng.choice([None, *wanted]), route[1] if absurd else rng.choice(elsewhere))
        yield listing | {"cost": listing["cost"] * 1000} if absurd else listing


def _any_listing(
    aspect: str, route: tuple[str, str], via: list[str], rng: random.Random
) -> Listing:
    facts = data_file("travel.json")[aspect]
    listing: Listing = {"cost": rng.randint(*facts["costs"])}
    if "routes" in facts:
        listing["path"] = [route[0], *rng.sample(via, rng.randint(0, 1)), route[1]]
    else:
        listing["city"] = route[1]
    listing |= {name: rng.choice(values) for name, values in facts["categories"].items()}
    listing |= {
        name: rng.randint(low, high) for name, (low, _, high) in facts.get("numbers", {}).items()
    }
    if amenities := [one for one in facts.get("amenities", ()) if rng.random() < 0.5]:
        listing["amenities"] = amenities
    most = facts["costs"][1] // 5
    fees = {one: rng.choice([None, rng.randint(2, most)]) for one in facts["service"]}
    return listing | {"service": fees if any(fees.values()) else None}


def read_trips(data: Path, rng: random.Random) -> list[Trip]:
    """`data` is one of the official `travelgym_data_*.json`, or a folder of them."""
    trips = []
    for path in sorted(data.rglob("travelgym_data*.json")) if data.is_dir() else [data]:
        for name, given in load_json(path, dict[str, dict[str, Any]]).items():
            try:
                aspects = {one: given[one] for one in given["dimensions"]}
                whole = Trip(initial_description=given["initial_description"], aspects=aspects)
                trips.append(_as_played(whole, rng))
            except ValidationError as error:
                raise invalid(f"{path}, scenario {name}", error) from error
            except (KeyError, TypeError) as error:
                raise InvalidInputError(
                    f"{path}, scenario {name}: a field is missing or of the wrong type: {error}."
                ) from error
    if not trips:
        raise InvalidInputError(f"There are no scenarios in {data}.")
    return trips


def _as_played(whole: Trip, rng: random.Random) -> Trip:
    """As UserBench plays it: with a sample of the bad options, and without what gives them away."""

    def sample(listings: list[Listing], most: int) -> list[Listing]:
        chosen = rng.sample(listings, min(most, len(listings)))
        return [{name: one[name] for name in one if name not in GIVEAWAYS} for one in chosen]

    for aspect in whole.aspects.values():
        given = aspect.options
        aspect.options = Listings(
            correct=sample(given.correct, len(given.correct)),
            wrong=sample(given.wrong, WRONG),
            noise=sample(given.noise, NOISE),
        )
    most = max(len(aspect.preferences) for aspect in whole.aspects.values())
    whole.level = "easy" if most <= 2 else "medium" if most == 3 else "hard"
    return whole
