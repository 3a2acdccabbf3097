"""Options, and the values that a person can have a taste about."""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from penchant.domain import checks
from penchant.domain.roles import Role, has_tastes
from penchant.domain.units import amount_in
from penchant.domain.words import folded
from penchant.errors import InvalidInputError

Scalar = bool | int | float | str
Sort = Literal["label", "category", "member", "direction", "number", "item"]


class Slot(NamedTuple):
    """A set of rival values, of which at most one is the favourite.

    Plain labels share one slot. Each element of a list has a slot of its own, as liking Wi-Fi
    says nothing against a pool. A `number` (exactly 55 inches) or an `item` (this very product)
    counts only once the person has singled it out.
    """

    sort: Sort
    kind: str = ""
    attribute: str = ""
    member: str = ""

    @property
    def quiet(self) -> bool:
        return self.sort in ("number", "item")


class Value(NamedTuple):
    slot: Slot
    name: str


class Trait(NamedTuple):
    """A value as the caller gave it, and the words for it."""

    attribute: str | None
    given: Scalar
    words: str


@dataclass(frozen=True)
class Option:
    """Something the agent can choose.

    >>> Option("Quiet 300", kind="dishwasher", attributes={"finish": "steel", "price": 420}).id
    'Quiet 300'
    """

    label: str
    _: KW_ONLY
    id: str = ""
    kind: str | None = None
    attributes: Mapping[str, Scalar | Sequence[Scalar] | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        checks.checked_text(self.label, "option label", checks.MAX_LABEL)
        if self.id in ("", None):
            object.__setattr__(self, "id", self.label)
        checks.checked_text(self.id, "option id", checks.MAX_LABEL)
        if self.kind is not None:
            checks.checked_text(self.kind, "option kind", checks.MAX_LABEL)
        if not isinstance(self.attributes, Mapping) or len(self.attributes) > checks.MAX_ATTRIBUTES:
            raise InvalidInputError(
                f"The attributes of {self.label!r} must be a mapping of at most "
                f"{checks.MAX_ATTRIBUTES} names."
            )
        checked = {
            checks.checked_text(name, "attribute name", checks.MAX_LABEL): _checked(name, value)
            for name, value in self.attributes.items()
        }
        object.__setattr__(self, "attributes", checked)

    @property
    def roles(self) -> Mapping[str, Role]:
        """The roles in its catalogue that do not follow from the type of a value."""
        roles: Mapping[str, Role] = self.__dict__.get("_roles", {})
        return roles

    def with_roles(self, roles: Mapping[str, Role]) -> "Option":
        if roles == self.roles:
            return self
        twin = copy.copy(self)
        for cached in ("traits", "values", "numbers", "description"):
            twin.__dict__.pop(cached, None)
        twin.__dict__["_roles"] = roles
        return twin

    @cached_property
    def family(self) -> str:
        """Its kind in one spelling, or "" if it has none."""
        return folded(self.kind or "")

    def __hash__(self) -> int:
        return hash(self.id)

    def __str__(self) -> str:
        return self.label

    @cached_property
    def traits(self) -> dict[Value, Trait]:
        """Every value that a person can have a taste about, its own identity included."""
        traits = dict(
            _trait(self.kind, attribute, one, self.roles.get(attribute), isinstance(given, list))
            for attribute, given in self.attributes.items()
            if has_tastes(attribute, self.roles.get(attribute))
            for one in (given if isinstance(given, list) else [given])
            if one not in (None, "")
        )
        # A label such as "Option A" names the same item only while its attributes are the same.
        described = sorted(value.name for value in traits if not value.slot.quiet)
        identity = "\n".join([folded(self.label), *described])
        slot = Slot("item" if described else "label")
        return {Value(slot, identity): Trait(None, self.label, self.label), **traits}

    @property
    def identity(self) -> Value:
        return next(iter(self.traits))

    @cached_property
    def values(self) -> frozenset[Value]:
        """The values that count before the person has singled anything out."""
        return frozenset(value for value in self.traits if not value.slot.quiet)

    @cached_property
    def numbers(self) -> dict[Slot, float]:
        return {
            direction(value.slot): float(trait.given)
            for value, trait in self.traits.items()
            if value.slot.sort == "number"
        }

    @cached_property
    def description(self) -> str:
        """The label and what the option has, in words."""
        has = [t.words for v, t in self.traits.items() if v in self.values and t.attribute]
        return f"{self.label} with {', '.join(has)}" if has else self.label

    @property
    def listing(self) -> str:
        """The description, with any free text and list of allergens."""
        more = [
            f"{spoken(name)}: {value}"
            for name, role in self.roles.items()
            if role in (Role.TEXT, Role.CONTENTS) and not has_tastes(name, role)
            if (value := self.attributes.get(name)) not in (None, "")
        ]
        return ". ".join([self.description, *more])


@lru_cache(maxsize=50_000, typed=True)
def _trait(
    kind: str | None, attribute: str, given: Scalar, role: Role | None, listed: bool
) -> tuple[Value, Trait]:
    """A catalogue has few values, each many times over."""
    where = folded(kind or ""), folded(attribute)
    if role is Role.AMOUNT and isinstance(given, str) and (amount := amount_in(given)):
        given = amount[0]
    if listed:
        slot, words = Slot("member", *where, folded(str(given))), str(given)
    elif isinstance(given, bool):
        slot = Slot("category", *where)
        words = spoken(attribute) if given else f"not {spoken(attribute)}"
    elif isinstance(given, str):
        slot, words = Slot("category", *where), given
    else:
        slot, words = Slot("category" if role is Role.TASTE else "number", *where), f"{given:.12g}"
    return Value(slot, folded(words)), Trait(attribute, given, words)


def spoken(attribute: str) -> str:
    return attribute.replace("_", " ")


@lru_cache(maxsize=1_000)
def direction(number: Slot) -> Slot:
    return number._replace(sort="direction")


def ends(slot: Slot) -> tuple[Value, Value]:
    """The two directions in which a number can be better."""
    name = spoken(slot.attribute)
    return Value(slot, f"low {name}"), Value(slot, f"high {name}")


def traits_of(options: Iterable[Option]) -> dict[Value, Trait]:
    """Everything about these options that a person could speak of."""
    traits: dict[Value, Trait] = {}
    for option in options:
        traits |= option.traits
    numbers = {v.slot: trait.attribute for v, trait in traits.items() if v.slot.sort == "number"}
    for slot, attribute in numbers.items():
        traits |= {end: Trait(attribute, end.name, end.name) for end in ends(direction(slot))}
    return traits


def _checked(name: str, value: object, *, nested: bool = False) -> object:
    if isinstance(value, list | tuple) and not nested and len(value) <= checks.MAX_LIST:
        return [_checked(name, one, nested=True) for one in value]
    if isinstance(value, str):
        return value.strip() and checks.checked_text(value, f"value of {name!r}", checks.MAX_LABEL)
    if isinstance(value, int) and abs(value) < 2**63:
        return value
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    if value is None and not nested:
        return None
    raise InvalidInputError(
        f"The attribute {name!r} must be a string, a finite number, a boolean, "
        f"or a flat list of at most {checks.MAX_LIST} of those."
    )
