"""Screen a catalogue against a person's hard limits. Nothing else decides what they may have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from anyio import to_thread
from numpy.typing import NDArray

from penchant.beliefs.memory import Memory
from penchant.beliefs.statements import Limit, Statements
from penchant.domain.evidence import Claim, Stance
from penchant.domain.words import folded, stems
from penchant.language.embedder import Embedder
from penchant.language.readers.base import Judge
from penchant.language.requests.index import Index, Mask
from penchant.limits import naming, sorts
from penchant.limits.contents import Contents, ContentsReader
from penchant.limits.naming import UNSETTLED, Verdicts
from penchant.limits.policy import Ban, Ruling, Safety, ban_of, verdict
from penchant.limits.table import FoodTable

EATEN = re.compile(r"\b(?:eat|drink|diet)", re.IGNORECASE)
ALLERGY = re.compile(r"allerg|intoleran|anaphyla", re.IGNORECASE)
SURE = 0.9
REASONS = {
    Safety.BREAKS: "it is what the limit rules out",
    Safety.LIKELY: "it may break the limit",
    Safety.UNKNOWN: "nothing says whether it keeps to the limit",
}


class Finding(NamedTuple):
    limit: Limit
    safety: Safety
    binding: bool
    """False if the limit may be for someone else or another time. It is then only a warning."""
    about_food: bool


@dataclass
class Screening:
    limits: Sequence[Limit]
    verdicts: Verdicts
    """A row for each limit, and a column for each option."""
    binding: Mask
    bans: Sequence[Ban | None]
    index: Index
    table: FoodTable | None
    edible: Mask
    _warnings: dict[bytes, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def worst(self) -> Verdicts:
        worst: Verdicts = self.verdicts[self.binding].max(axis=0, initial=0)
        return worst

    def doubted(self, among: Mask, memory: Memory) -> Mask:
        """The unknown options that have to come after the safe ones `among` these.

        One that the person has chosen since they stated the limit does not.
        """
        unknown: Mask = self.worst == Safety.UNKNOWN
        if not unknown.any() or not (self.worst[among] == Safety.SAFE).any():
            return unknown & ~among
        stated = np.array([limit.since for limit in self.limits])
        chosen = memory.chosen_at
        for label in chosen.keys() & self.index.labels.keys():
            places, newer = self.index.labels[label], self.binding & (stated >= chosen[label])
            unknown[places] &= self.verdicts[newer][:, places].any(axis=0)
        return unknown

    def findings(self, place: int) -> list[Finding]:
        """What stands against one option, worst first."""
        found = [
            Finding(limit, Safety(safety), binding, ban is not None)
            for limit, safety, binding, ban in zip(
                self.limits,
                self.verdicts[:, place].tolist(),
                self.binding.tolist(),
                self.bans,
                strict=True,
            )
            if safety
        ]
        return sorted(found, key=lambda finding: (not finding.binding, -finding.safety))

    def warnings(self, place: int) -> tuple[str, ...]:
        """The words of each limit that stands against one option."""
        column = self.verdicts[:, place]
        if (key := column.tobytes()) not in self._warnings:
            quotes = (self.limits[row].evidence.quote for row in np.flatnonzero(column).tolist())
            self._warnings[key] = tuple(dict.fromkeys(quotes))
        return self._warnings[key]

    def reason(self, place: int, finding: Finding) -> str:
        ban = self.bans[self.limits.index(finding.limit)]
        if ban and self.table:
            contents = contents_of(self.index, self.table)[place]
            ruling: Ruling = verdict(ban, contents, others_tagged=True)
            if ruling.safety >= min(finding.safety, Safety.LIKELY):
                return ruling.reason.format(ruling.foods and self.table.name_of(ruling.foods))
        return REASONS[finding.safety]

    async def consult(self, judge: Judge, places: Sequence[int]) -> None:
        """Have a chat model settle, for these options, what the table and their names cannot."""
        # With no kind to go by, it is only a guess that an option is no food.
        guessed = self.index.kindless & ~self.edible
        open_cells = [
            (row, place)
            for row, ban in enumerate(self.bans)
            for place in places
            if self.verdicts[row, place] == Safety.UNKNOWN
            or (self.verdicts[row, place] == Safety.SAFE and (ban is None or guessed[place]))
        ]
        pairs = [
            (self.limits[row].claim.sentence, self.index.catalogue[at].listing)
            for row, at in open_cells
        ]
        for cell, judgement in zip(open_cells, await judge.judge(pairs), strict=True):
            against, unsure = judgement.disliked > SURE, judgement.at_risk > SURE
            self.verdicts[cell] = Safety.LIKELY if against else Safety.UNKNOWN * unsure
        self.__dict__.pop("worst", None)


def unscreened(index: Index) -> Screening:
    """For a person who has no hard limit."""
    verdicts = np.zeros((0, index.size), np.int8)
    return Screening((), verdicts, np.zeros(0, bool), (), index, None, index.mask())


async def screen(
    index: Index,
    limits: Sequence[Limit],
    binding: Sequence[bool],
    statements: Statements,
    request: str,
    table: FoodTable,
    reader: Judge,
    embedder: Embedder,
) -> Screening:
    """The verdict on every option under every limit."""
    edible = await sorts.edible(index, table, request, embedder)
    bans = [_ban(limit.claim, table) for limit in limits]
    if edible.any() or any(bans):
        await to_thread.run_sync(contents_of, index, table)
    judging = _Judging(index, table, edible, request, reader, embedder)
    rows = []
    for limit, ban in zip(limits, bans, strict=True):
        row = await (judging.of_food(limit.claim, ban) if ban else judging.of_other(limit.claim))
        rows.append(_as_they_said(row, limit, index, statements))
    return Screening(limits, np.stack(rows), np.array(binding), bans, index, table, edible)


def contents_of(index: Index, table: FoodTable) -> list[Contents]:
    return index.catalogue.derived(
        table, lambda: [*map(ContentsReader(table).read, index.catalogue)]
    )


def food_verdicts(ban: Ban, index: Index, table: FoodTable) -> Verdicts:
    def make() -> Verdicts:
        contents, tagged = contents_of(index, table), index.mask()
        for places in sorts.groups(index).values() if ban.diet else ():
            tagged[places] = any(contents[at].tagged & ban.diet for at in places)
        # Many options hold the same things, and each such set is judged once.
        distinct, among = index.catalogue.derived((table, "distinct"), lambda: _distinct(contents))
        rows = [
            [verdict(ban, one, others_tagged=t).safety for one in distinct]
            for t in (False, True)[: 1 + tagged.any()]
        ]
        found: Verdicts = np.array(rows, dtype=np.int8)[tagged.astype(int), among]
        return found

    return index.catalogue.derived((table, ban), make)


def _distinct(contents: Sequence[Contents]) -> tuple[list[Contents], NDArray[np.intp]]:
    """Each different one of these, and the place among those of every one."""
    fields = attrgetter(*Contents.__slots__)
    first = {fields(one): one for one in contents}
    places = {key: place for place, key in enumerate(first)}
    return list(first.values()), np.array([places[fields(one)] for one in contents])


def _ban(limit: Claim, table: FoodTable) -> Ban | None:
    """A limit on the colour "orange" is none on the fruit."""
    about_looks = limit.attribute and stems(limit.attribute)[-1] in ("colour", "color", "brand")
    return None if about_looks else ban_of(limit, table)


@dataclass(frozen=True)
class _Judging:
    """The verdicts on a catalogue's options, one limit at a time."""

    index: Index
    table: FoodTable
    edible: Mask
    request: str
    reader: Judge
    embedder: Embedder

    async def of_food(self, limit: Claim, ban: Ban) -> Verdicts:
        as_food = food_verdicts(ban, self.index, self.table)
        if limit.foreign:
            # It may rule out more than the foods that were recognised in it.
            as_food = np.maximum(as_food, Safety.UNKNOWN)
        elif not ban.exact:
            named = naming.by_name(limit, self.index)
            as_food = np.maximum(np.minimum(as_food, Safety.LIKELY), named)
        rest = 0 if self.edible.all() else await self._if_inedible(limit, ban, as_food)
        return np.where(self.edible, as_food, rest).astype(np.int8)

    async def _if_inedible(self, limit: Claim, ban: Ban, as_food: Verdicts) -> NDArray[Any]:
        """A diet is about food, though many vegans avoid leather too. An allergy is about all."""
        allergy = limit.foreign or ALLERGY.search(limit.quote)
        if not allergy and ban.foods & self.table.foods["animal product"].bit:
            return Safety.UNKNOWN * await to_thread.run_sync(naming.from_animals, self.index)
        if not allergy and (ban.diet or EATEN.search(limit.quote)):
            return np.zeros_like(as_food)
        named = np.maximum(naming.by_name(limit, self.index), Safety.SAFE)
        if not allergy:
            return named
        # Almond soap, or satay in a gift box, is worth a warning.
        suspects = np.flatnonzero(~self.edible & (as_food >= Safety.LIKELY)).tolist()
        named[await sorts.may_be_food(self.index, suspects, self.embedder)] = Safety.UNKNOWN
        return np.minimum(named, Safety.UNKNOWN)

    async def of_other(self, limit: Claim) -> Verdicts:
        """A limit on something that the table does not have, which may yet be a food."""
        if limit.foreign:
            return (Safety.UNKNOWN * self.edible).astype(np.int8)
        index, named = self.index, await to_thread.run_sync(naming.by_name, limit, self.index)
        guessed = await naming.by_meaning(limit, index, self.request, self.reader, self.embedder)
        (lead,) = await sorts.food_leads([limit.subject], self.embedder)
        least = self.embedder.cutoffs.may_be_food if ALLERGY.search(limit.quote) else 0
        if self.edible.any() and (lead >= least or EATEN.search(limit.quote)):
            known = np.array(
                [c.plain or c.lists_ingredients for c in contents_of(index, self.table)]
            )
            unknown = self.edible & ~(known & (limit.stance is Stance.HARD_LIMIT))
            guessed = np.maximum(guessed, Safety.UNKNOWN * unknown)
        return np.where(named == UNSETTLED, guessed, named).astype(np.int8)


def _as_they_said(row: Verdicts, limit: Limit, index: Index, statements: Statements) -> Verdicts:
    """Apply the kind that the limit was set for, and the person's own answers about options."""
    claim = limit.claim
    for kind, places in index.kinds.items() if claim.kind else ():
        if stems(kind) != stems(claim.kind or ""):
            row[places] = Safety.SAFE
    if limit.ended_by:
        row = np.minimum(row, Safety.LIKELY)
    for (subject, label, description), allowed in statements.confirmed.items():
        for place in index.labels.get(label, ()) if subject == stems(claim.subject) else ():
            same = folded(index.catalogue[place].listing) == description
            if same and row[place] < Safety.BREAKS:
                row[place] = Safety.SAFE if allowed else Safety.BREAKS
    return row
