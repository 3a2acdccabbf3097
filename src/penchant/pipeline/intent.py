"""What a chat message does to the search that came before it."""

import re
from dataclasses import dataclass
from functools import cached_property

from penchant.domain.catalogue import Catalogue
from penchant.domain.constraints import FIRM, GUESS, Condition, Constraints
from penchant.language.readers.base import Reading
from penchant.language.requests import acts
from penchant.language.requests.index import Index
from penchant.language.requests.message import Message
from penchant.limits.table import FoodTable
from penchant.pipeline.filter import fit, meets
from penchant.pipeline.follow import THINGS, changes_subject
from penchant.pipeline.interpret import Interpretation
from penchant.pipeline.read import lasts

PART_END = re.compile(r"[.!?;]|\b(?:so|and (?=i|s?he|we|they))")


@dataclass(frozen=True)
class Heard:
    """A message as it was read and interpreted, beside the search so far."""

    reading: Reading
    found: Interpretation
    catalogue: Catalogue
    foods: FoodTable
    earlier: Constraints = Constraints()  # noqa: RUF009
    offered: str | None = None
    """The id of the last offer."""

    @cached_property
    def asks(self) -> bool:
        """It asks for something, and does not only tell of a taste."""
        reading, found, text = self.reading, self.found, self.reading.text
        if reading.request or (found.is_search and acts.WANTS.search(text)):
            return True
        if any(map(lasts, reading.claims)):
            # "A pizza, I hate olives" has a wish beside the taste.
            wishes = not all(map(lasts, reading.claims)) or any(
                map(self._is_apart, self._conditions)
            )
            return found.is_search and (wishes or self._has_passing_bound)
        firm = [c for c in self._conditions if c.sure >= FIRM]
        if any(claim.lasting for claim in reading.claims) and acts.DESCRIBES.search(text):
            # "Jazz is great" is a taste, and "my limit is 30" is not.
            wished = any(not c.lasting and c.stance.positive for c in reading.claims)
            return any(c.field == "kind" or c.is_range or (wished and c.wanted) for c in firm)
        if not reading.claims and acts.DESCRIBES.search(text) and not found.constraints.order:
            # "The sky is grey" asks for nothing grey.
            firm = [c for c in firm if c.field in ("kind", "item") or c.is_range or not c.wanted]
            return bool(firm or found.dropped)
        excludes = any(condition.is_unverified for condition in self._conditions)
        if firm or excludes or found.constraints.order or found.dropped:
            return True
        wishes = any(not claim.lasting for claim in reading.claims)
        brief = Message(text).is_fragment
        return reading.agrees is None and (
            wishes or (found.is_search and (brief or not reading.claims))
        )

    @property
    def only_tells(self) -> bool:
        """It tells of someone else's taste, and names nothing to find for them."""
        asks = self.reading.request or acts.WANTS.search(self.reading.text)
        names_thing = any(c.field in ("kind", *THINGS) for c in self._conditions)
        return any(claim.about for claim in self.reading.told) and not (asks or names_thing)

    @cached_property
    def moves_on(self) -> bool:
        """It is about another kind of thing."""
        return changes_subject(self.earlier, self.found, self.catalogue, self.foods)

    @cached_property
    def adds(self) -> bool:
        """It changes what the search asks for."""
        if self.moves_on:
            return False
        found, text = self.found, self.reading.text
        if (
            any(c.field != "kind" and not self._is_stray(c) for c in self._conditions)
            or found.constraints.order
            or found.dropped
        ):
            objects = any(not claim.stance.positive for claim in self.reading.claims)
            return self.asks or any(
                (objects and c.is_unverified) or (c.sure >= FIRM and self._bears(c))
                for c in self._conditions
            )
        # After "something yellow", "a coat" narrows the search. "Get me a coat" starts one.
        had_kind = any(condition.field == "kind" for condition in self.earlier.conditions)
        narrows = (
            self._conditions and self.earlier.narrows and not (had_kind or self.earlier.names_item)
        )
        return bool(narrows and not acts.WANTS.search(text)) or self._only_wishes

    @cached_property
    def wants_another(self) -> bool:
        return bool(acts.ANOTHER.search(self.reading.text))

    @cached_property
    def objects(self) -> bool:
        """It turns the last offer down, or asks for another."""
        agrees, text = self.reading.agrees, self.reading.text
        return self.wants_another or (
            agrees is not True and (agrees is False or acts.turns_down(text))
        )

    @cached_property
    def accepts(self) -> bool:
        """It is pleased with the last offer, and asks nothing that the offer lacks."""
        place = self.catalogue.places.get(self.offered or "")
        if self.reading.agrees is not True or self.wants_another or place is None:
            return False
        return bool(
            fit(Index.of(self.catalogue), self.found.constraints, self.foods).tiers[place] == 0
        )

    @property
    def _conditions(self) -> list[Condition]:
        return [c for c in self.found.constraints.conditions if c.sure >= GUESS]

    @property
    def _only_wishes(self) -> bool:
        """As in "something lighter on the stomach"."""
        wishes, text = self.found.constraints.wishes, self.reading.text
        return bool(wishes and not self._conditions and acts.FOR_NOW.search(text))

    @property
    def _has_passing_bound(self) -> bool:
        kept = any(claim.stance.bound for claim in self.reading.claims if lasts(claim))
        return not kept and any(c.is_range and c.attribute for c in self._conditions)

    def _is_apart(self, condition: Condition) -> bool:
        """Whether it names a thing, in a part of the message that states nothing lasting."""
        subjects = [claim.subject for claim in self.reading.claims if lasts(claim)]
        parts = PART_END.split(self.reading.text)
        own = [part for part in parts if not any(subject in part for subject in subjects)]
        is_thing = condition.field in ("kind", "item") and condition.sure >= FIRM
        return is_thing and len(own) < len(parts) and any(condition.said in part for part in own)

    def _is_stray(self, condition: Condition) -> bool:
        """Whether it is a guess at something that no option of this search has."""
        return condition.wanted and condition.sure < FIRM and not self._bears(condition)

    def _bears(self, condition: Condition) -> bool:
        """Whether a stated taste favours an option of this search, or rules its offer out."""
        index = Index.of(self.catalogue)
        scope, meeting = (
            fit(index, self.earlier, self.foods).in_scope,
            meets(index, condition, self.foods),
        )
        if condition.wanted:
            return condition.field != "kind" and bool(meeting[scope].any() or not condition.terms)
        place = self.catalogue.places.get(self.offered or "")
        if place is None or not any(map(lasts, self.reading.claims)):
            return not meeting[scope].all()
        return not meeting[place]
