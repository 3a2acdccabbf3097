"""The shapes in which evidence and turns are stored, apart from the domain classes.

A field that has its default here is not written. So these names and defaults are what stored data
means, and they never change: a change to a domain class is met in `load`, or with an alias.
"""

from threading import Lock
from typing import Annotated, Any, ClassVar, Literal

from cachetools import LRUCache, cached
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from penchant.domain import constraints, evidence, options, turns
from penchant.domain.catalogue import Catalogue
from penchant.domain.roles import Role

FORMAT = 3

Scalar = bool | Annotated[int, Field(gt=-(2**63), lt=2**63)] | float | str
Sort = Literal["label", "category", "member", "direction", "number", "item"]
Value = tuple[tuple[Sort, str, str, str], str]
"""The sort, kind, attribute and member of a slot, and a name in it."""
Stance = Literal[
    "favourite",
    "liked",
    "fine",
    "lesser",
    "disliked",
    "hard_limit",
    "required",
    "lifted",
    "at_most",
    "at_least",
    "stated",
    "fact",
    "instruction",
    "retracted",
]
Source = Literal[
    "statement",
    "setting",
    "request",
    "answer",
    "words",
    "thumb",
    "pick",
    "rating",
    "edit",
    "plan",
    "samples",
    "rubric",
    "note",
]
TermField = Literal["kind", "item", "value", "word", "food", "maybe food"]
RoleName = Literal["taste", "amount", "date", "contents", "text", "display"]


class Stored(BaseModel):
    """It is made from a domain object with `model_validate`, and gives one back with `load`."""

    model_config = ConfigDict(from_attributes=True)

    loads_as: ClassVar[type]

    def load(self) -> Any:
        """Every field is passed, so the defaults of the domain class play no part."""
        fields = {name: _loaded(value) for name, value in self.__dict__.items()}
        return self.loads_as(**self.converted(fields))

    def converted(self, fields: dict[str, Any]) -> dict[str, Any]:
        """The fields in the domain's own types."""
        return fields


def _loaded(value: Any) -> Any:
    if isinstance(value, tuple) and value and isinstance(value[0], Stored):
        return tuple(item.load() for item in value)
    return value.load() if isinstance(value, Stored) else value


def _value(stored: Value) -> options.Value:
    return options.Value(options.Slot(*stored[0]), stored[1])


class Option(Stored):
    loads_as = options.Option

    label: str
    id: str = ""
    kind: str | None = None
    attributes: dict[str, Scalar | list[Scalar] | None] = {}


class Occasion(Stored):
    request: str
    options: tuple[Option, ...]
    context: str = ""
    allow_none: bool = False
    aside: bool = False
    candidates: tuple[str, ...] = ()
    roles: dict[str, RoleName] = {}

    def load(self) -> evidence.Occasion:
        fields, roles = {**self.__dict__}, {name: Role(role) for name, role in self.roles.items()}
        del fields["roles"]
        fields["options"] = Catalogue.unchecked(shared_option(one, roles) for one in self.options)
        return evidence.Occasion(**fields)


@cached(LRUCache(5_000), key=lambda stored, roles: repr((stored.__dict__, roles)), lock=Lock())
def shared_option(stored: Option, roles: dict[str, Role]) -> options.Option:
    """A long history shows the same options again and again, so each is made once."""
    loaded: options.Option = stored.load()
    return loaded.with_roles(roles)


class Claim(Stored):
    loads_as = evidence.Claim

    subject: str
    stance: Stance
    quote: str
    start: int = 0
    sure: float = Field(1.0, ge=0, le=1)
    value: Value | None = None
    attribute: str | None = None
    kind: str | None = None
    when: str | None = None
    lasting: bool = True
    by_choice: bool = False
    number: float | None = None
    restated: bool = False
    about: str | None = None
    foreign: bool = False
    until: float | None = Field(None, gt=0, lt=1e10)
    replaces: tuple[str, ...] = ()
    amends: tuple[str, ...] = ()
    part_of: str | None = None

    @model_validator(mode="after")
    def _bound_has_number(self) -> "Claim":
        if self.stance in ("at_most", "at_least") and self.number is None:
            raise ValueError("it is a bound with no number")
        return self

    def converted(self, fields: dict[str, Any]) -> dict[str, Any]:
        value = self.value and _value(self.value)
        return fields | {"stance": evidence.Stance(self.stance), "value": value}


class Standard(Stored):
    loads_as = evidence.Standard

    text: str
    matter: str
    side: str = ""
    context: str = ""
    sure: float = Field(0.9, ge=0, le=1)
    against: bool = False


class Dated(Stored):
    id: str
    at: float

    @field_validator("at")
    @classmethod
    def _possible(cls, at: float) -> float:
        if not 0 < at < 1e10:
            raise ValueError("it has an impossible time")
        return at


class Evidence(Dated):
    loads_as = evidence.Evidence

    source: Source
    text: str | None = None
    claims: tuple[Claim, ...] = ()
    one_off: bool = False
    change: bool = False
    turn_id: str | None = None
    occasion: Occasion | None = None
    offered: str | None = None
    accepted: bool | None = None
    wanted: str | None = None
    wanted_none: bool = False
    rating: float | None = None
    listed: tuple[Value, ...] = ()
    indifferent: bool = False
    confirms: str | None = None
    standards: tuple[Standard, ...] = ()
    kind: str | None = None
    asked: str = ""

    def converted(self, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"listed": tuple(map(_value, self.listed))}


class Unread(Stored):
    loads_as = evidence.Unread

    event: Evidence
    for_model: bool = False
    failed: bool = False
    after: str | None = None
    in_chat: bool = False


class Question(Stored):
    loads_as = turns.Question

    id: str
    text: str
    attribute: str | None
    choices: tuple[Scalar, ...]


class Asked(Stored):
    loads_as = turns.Asked

    question: Question
    listed: tuple[Value, ...] = ()
    option_ids: tuple[str, ...] = ()
    confirms: str | None = None

    def converted(self, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"listed": tuple(map(_value, self.listed))}


class Mark(Stored):
    loads_as = turns.Mark

    criterion: str
    score: float | None = None
    passed: bool | None = None


class Withheld(Stored):
    loads_as = turns.Withheld

    option: str
    limit: str
    reason: str


class Condition(Stored):
    loads_as = constraints.Condition

    said: str
    terms: tuple[tuple[TermField, str, str], ...] = ()
    wanted: bool = True
    attribute: str = ""
    low: float = float("-inf")
    high: float = float("inf")
    sure: float = 1.0

    def converted(self, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"terms": tuple(constraints.Term(*term) for term in self.terms)}


class Order(Stored):
    loads_as = constraints.Order

    said: str
    attribute: str
    descending: bool
    after_tastes: bool = False


class Constraints(Stored):
    loads_as = constraints.Constraints

    conditions: tuple[Condition, ...] = ()
    order: Order | None = None
    wishes: tuple[Claim, ...] = ()
    refused: tuple[str, ...] = ()
    people: tuple[str, ...] = ()


class Turn(Dated):
    loads_as = turns.TurnRecord

    occasion: Occasion
    status: Literal["asking", "done", "blocked"]
    conversation: str | None = None
    asked: tuple[Asked, ...] = ()
    choice: str | None = None
    confidence: float = 0.0
    because: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    text: str | None = None
    material: str | None = None
    marks: tuple[Mark, ...] = ()
    plan: tuple[str, ...] = ()
    constraints: Constraints | None = None
    at_once: bool = False
    follows: str | None = None
    unmet: tuple[str, ...] = ()
    withheld: tuple[Withheld, ...] = ()
    expires: float | None = None

    @model_validator(mode="after")
    def _asks_something(self) -> "Turn":
        if self.status == "asking" and not self.asked:
            raise ValueError("it is asking with no question")
        return self


class Export(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    format: int
    user: str
    evidence: list[Evidence] = Field(fail_fast=True)
    turns: list[Turn] = Field(fail_fast=True)
    unread: list[Unread] = Field([], fail_fast=True)
