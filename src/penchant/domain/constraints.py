"""What a request asks for. It lasts as long as the conversation, and is never a preference."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from penchant.domain.evidence import Claim

FIRM, SURE_GUESS, GUESS, FAINT = 1.0, 0.75, 0.5, 0.2
"""How sure a condition is. Only a firm one can be missed. A guess narrows the options where it
can, and a faint one only leans on the score."""

Field = Literal["kind", "item", "value", "word", "food", "maybe food"]


class Term(NamedTuple):
    """Something that an option can have: a kind, a label, a value, a word or a food.

    An option has a "maybe food" unless it is known to be free of it.
    """

    field: Field
    name: str
    attribute: str = ""


@dataclass(frozen=True, kw_only=True)
class Condition:
    """An option must have one of the `terms`, or none of them, or else a number in a range.

    With no terms and no attribute, it is something that no option can be shown to meet.
    """

    said: str
    """The person's words for it, as `Turn.unmet` gives them."""
    terms: tuple[Term, ...] = ()
    wanted: bool = True
    attribute: str = ""
    low: float = -math.inf
    high: float = math.inf
    sure: float = FIRM

    @property
    def is_range(self) -> bool:
        return (self.low, self.high) != (-math.inf, math.inf)

    @property
    def is_unverified(self) -> bool:
        """Whether it rules out something that the catalogue has no word for."""
        return not self.wanted and GUESS <= self.sure < FIRM and self.field != "maybe food"

    @property
    def field(self) -> Field | None:
        return self.terms[0].field if self.terms else None


@dataclass(frozen=True, kw_only=True)
class Order:
    said: str
    attribute: str
    """Empty if the catalogue has no number to order by."""
    descending: bool
    after_tastes: bool = False
    """As in "the cheapest that suits me", where it only breaks ties."""


@dataclass(frozen=True, kw_only=True)
class Constraints:
    conditions: tuple[Condition, ...] = ()
    order: Order | None = None
    wishes: tuple[Claim, ...] = ()
    """Loose words such as "something light", which only lean on the score."""
    refused: tuple[str, ...] = ()
    """The ids of the options that they have turned down."""
    people: tuple[str, ...] = ()
    """Whom it is for, such as "son", "me" or "everyone"."""

    @property
    def narrows(self) -> bool:
        return bool(self.conditions or self.order)

    @property
    def names_item(self) -> bool:
        return any(c.field == "item" and c.wanted and c.sure >= FIRM for c in self.conditions)
