"""The rows of an imported history, and the evidence that each becomes."""

import random
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from penchant.domain.catalogue import Catalogue
from penchant.domain.checks import MAX_ID, checked_text
from penchant.domain.evidence import Evidence, Occasion
from penchant.domain.options import Option
from penchant.domain.words import folded
from penchant.errors import InvalidInputError
from penchant.pipeline.learn import trimmed
from penchant.runtime import arguments
from penchant.runtime.feedback import FIVE_STARS, Stars, own_pick, share_of

THEIR_ROLES, OUR_ROLES = ("user", "human"), ("assistant", "ai", "model", "bot")
IDLE_ROLES = ("system", "developer", "tool", "function")
ANY_REQUEST = "Choose something for me"
STAND_INS = 4
"""How many items a pick is compared with, if its row does not say what was shown."""


class Row(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    type: Literal["message", "note", "rating", "pick"]
    user: str
    at: Any = None
    place: str = ""
    """What to call the row if it is refused."""
    text: str = ""
    role: str = "user"
    conversation: str = ""
    item: str = ""
    shown: list[str] = []
    request: str = ANY_REQUEST
    rating: float | None = None
    scale: Stars = FIVE_STARS

    @classmethod
    def checked(cls, given: Mapping[str, Any], now: float) -> "Row":
        """Its `at` is then in seconds, or None."""
        try:
            row = cls.model_validate(given)
        except ValidationError as error:
            raise arguments.invalid("row", error) from error
        checked_text(row.user, "user id", MAX_ID)
        if row.role not in (*THEIR_ROLES, *OUR_ROLES, *IDLE_ROLES):
            raise InvalidInputError(f"The role {row.role[:40]!r} is not user or assistant.")
        row.at = None if row.at in (None, "") else arguments.moment(row.at, now)
        return row

    @property
    def is_words(self) -> bool:
        return self.type in ("message", "note")

    @property
    def gist(self) -> tuple[object, ...]:
        """What makes it the same row in another file."""
        return self.type, self.user, self.at, self.role, self.text, self.item, self.rating


class Items:
    """The options that rows name, by id or by label. With no catalogue, an item is a label."""

    def __init__(self, catalogue: Catalogue | None) -> None:
        self._by_name: dict[str, list[Option]] = defaultdict(list)
        self._by_kind: dict[str, list[Option]] = defaultdict(list)
        self._catalogue = catalogue
        for option in catalogue or ():
            self._by_name[folded(option.label)].append(option)
            self._by_kind[option.family].append(option)

    def named(self, name: str) -> Option:
        if self._catalogue is None:
            return Option(name)
        if (place := self._catalogue.places.get(name)) is not None:
            return self._catalogue[place]
        if len(found := self._by_name.get(folded(name), [])) != 1:
            has = "several items" if found else "no item"
            raise InvalidInputError(f"The catalogue has {has} called {name[:80]!r}.")
        return found[0]

    def evidence(self, row: Row, evidence_id: str, at: float) -> Evidence:
        """Of a rating or a pick."""
        item, request = self.named(row.item), arguments.words(row.request, "request")
        if row.type == "rating":
            return Evidence(
                id=evidence_id,
                at=at,
                source="rating",
                turn_id=evidence_id,
                occasion=Occasion(request=request, options=(item,)),
                offered=item.id,
                rating=share_of(row.rating, row.scale),
            )
        others = [*map(self.named, row.shown)] or self._sample(item, evidence_id)
        options = tuple({option.id: option for option in (*others, item)}.values())
        shown = Occasion(request=request, options=options, allow_none=len(options) == 1)
        return trimmed(own_pick(evidence_id, at, shown, item.id))

    def _sample(self, item: Option, seed: str) -> list[Option]:
        """Where nothing says what a pick was shown with, some of its kind stand in."""
        kind = self._by_kind.get(item.family, [])
        return random.Random(seed).sample(kind, min(len(kind), STAND_INS))
