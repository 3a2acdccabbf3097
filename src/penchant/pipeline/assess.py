"""Filter, screen and score a turn's options, once. A later stage never undoes an earlier one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np
from anyio import to_thread

from penchant.beliefs.combined import Beliefs, applies
from penchant.beliefs.forecast import SHORTLIST, Forecast, forecast
from penchant.beliefs.statements import Limit
from penchant.domain.constraints import Constraints
from penchant.domain.evidence import Evidence, Occasion
from penchant.domain.options import Option
from penchant.domain.turns import TurnRecord
from penchant.errors import UnstructuredError
from penchant.language.grounding import bare_name
from penchant.language.readers.base import Reader, Reading
from penchant.language.requests.index import Index, Mask, Numbers
from penchant.limits.policy import Safety
from penchant.limits.screen import Screening, screen, unscreened
from penchant.limits.spotting import binds
from penchant.pipeline import follow
from penchant.pipeline.filter import Fit, fit
from penchant.pipeline.interpret import interpret
from penchant.pipeline.read import checked, limits_in, read
from penchant.pipeline.score import beliefs_for, spread, worths
from penchant.pipeline.services import Services
from penchant.stores.people import Person

NAMES_SHOWN = 16
MOST_CONSULTED = 12
"""How many of the best options a chat model weighs against the hard limits."""


class Assessment:
    """It is no dataclass, or a tracer would copy the person's whole memory into every run.

    `candidates` are the places of the options that are left to their taste, at most a hundred.
    With none, there are no `beliefs`.
    """

    def __init__(
        self,
        *,
        record: TurnRecord,
        person: Person,
        index: Index,
        fit: Fit,
        screening: Screening,
        candidates: list[int],
        beliefs: Beliefs | None,
    ) -> None:
        self.record, self.person, self.index, self.fit = record, person, index, fit
        self.screening, self.candidates, self.beliefs = screening, candidates, beliefs

    @property
    def options(self) -> list[Option]:
        return [self.index.catalogue[place] for place in self.candidates]

    @cached_property
    def forecast(self) -> Forecast | None:
        allow_none = self.record.occasion.allow_none
        return forecast(self.beliefs, self.options, allow_none=allow_none) if self.beliefs else None

    @property
    def withheld(self) -> list[int]:
        """The options that a hard limit removed and that fit no worse than any left, best first."""
        tiers = self.fit.tiers
        removed = self.fit.in_scope & (self.screening.worst >= Safety.LIKELY)
        if self.candidates:
            removed &= tiers <= tiers[self.candidates[0]]
        places = np.flatnonzero(removed)
        in_order: list[int] = places[np.argsort(tiers[places], kind="stable")].tolist()
        return in_order


async def read_request(occasion: Occasion, reader: Reader, services: Services) -> Reading:
    """Read a request with the catalogue's names in view, so that none is taken for grammar."""
    if not occasion.options:
        return await read(occasion.request, reader, services)
    index = await to_thread.run_sync(Index.of, occasion.catalogue)
    if occasion.request.strip() in index.names:
        return bare_name(occasion.request)
    matches = await to_thread.run_sync(lambda: index.matcher.find(occasion.request))
    names = [name for match in matches for name in match.names] + [
        *islice(index.names, NAMES_SHOWN)
    ]
    return checked(await reader.read(occasion.request, names), services)


async def constrained(
    record: TurnRecord, reading: Reading, person: Person, services: Services
) -> TurnRecord:
    """The turn, with what its request asks for."""
    occasion = record.occasion
    if not occasion.options:
        return replace(record, constraints=Constraints())
    found = await interpret(reading, occasion.catalogue, services)
    found = await follow.with_repeat(found, occasion.catalogue, person, services)
    return with_constraints(record, found.constraints, one_off=reading.one_off)


def with_constraints(record: TurnRecord, constraints: Constraints, *, one_off: bool) -> TurnRecord:
    """What is asked for by name, or as an exception, says nothing of their usual taste."""
    occasion = replace(record.occasion, aside=one_off or constraints.names_item)
    return replace(record, occasion=occasion, constraints=constraints)


async def assess_request(
    record: TurnRecord, person: Person, services: Services, unstored: Sequence[Limit] = ()
) -> Assessment:
    """`assess`, for a turn whose words are not this call's to store or to wait for."""
    stated = []
    if record.constraints is None:
        reader = services.reader_for(person.user, person, patient=False)
        reading = await read_request(record.occasion, reader, services)
        record = await constrained(record, reading, person, services)
        words = Evidence(
            id=f"{record.id}/request", at=record.at, source="request", text=reading.text
        )
        known = {said[-1].claim.quote for said in person.memory.statements.limits.values()}
        stated = [
            Limit(claim, words, None) for claim in limits_in(reading) if claim.quote not in known
        ]
    return await assess(record, person, services, [*stated, *unstored])


async def assess(
    record: TurnRecord, person: Person, services: Services, stated: Sequence[Limit] = ()
) -> Assessment:
    """`stated` are hard limits in the request itself that have not been stored."""
    index = await to_thread.run_sync(Index.of, record.occasion.catalogue)
    fitting = fit(index, record.constraints or Constraints(), services.foods)
    screening = await screened(record, index, person, services, stated)
    if screening.limits and services.checker:
        allowed = np.flatnonzero(fitting.in_scope & (screening.worst < Safety.LIKELY)).tolist()
        best = await _best_first(allowed, fitting, record, person, services)
        # Without its word, what the table could not settle stays unchecked.
        with suppress(UnstructuredError):
            await screening.consult(services.checker, best[:MOST_CONSULTED])
    running = np.flatnonzero(_running(fitting, screening, person)).tolist()
    if len(running) > SHORTLIST:
        running = sorted(
            spread(index, await _best_first(running, fitting, record, person, services))
        )
    options = [index.catalogue[place] for place in running]
    return Assessment(
        record=record,
        person=person,
        index=index,
        fit=fitting,
        screening=screening,
        candidates=running,
        beliefs=await beliefs_for(person, record, fitting, options, services) if options else None,
    )


async def screened(
    record: TurnRecord,
    index: Index,
    person: Person,
    services: Services,
    stated: Sequence[Limit] = (),
) -> Screening:
    """A limit for another time, or for someone who may not be meant, warns and does not bind."""
    statements, occasion = person.memory.statements, record.occasion
    people = record.constraints.people if record.constraints else ()
    limits = [
        one
        for one in (*statements.hard_limits(), *statements.pasted.values(), *stated)
        if binds(one.claim.about, people) is not False
    ]
    if not limits:
        return unscreened(index)
    conditional = any(limit.claim.when for limit in limits)
    vectors = await services.people.vectors(person, [occasion.wording] if conditional else [])
    binding = [
        bool(binds(limit.claim.about, people)) and applies(limit.claim, occasion, vectors)
        for limit in limits
    ]
    return await screen(
        index,
        limits,
        binding,
        statements,
        occasion.request,
        services.foods,
        services.local_reader,
        services.embedder,
    )


def _running(fitting: Fit, screening: Screening, person: Person) -> Mask:
    """The safest of the options that fit best, among those that the person may have."""
    running: Mask = fitting.in_scope & (screening.worst < Safety.LIKELY)
    if running.any():
        running &= fitting.tiers == fitting.tiers[running].min()
    return running & ~screening.doubted(running, person.memory)


async def _best_first(
    places: list[int], fitting: Fit, record: TurnRecord, person: Person, services: Services
) -> list[int]:
    worth: Numbers = (
        await worths(person, record, fitting, places, services) if places else np.zeros(0)
    )
    order = np.lexsort((-worth[places].round(6), fitting.tiers[places]))
    in_order: list[int] = np.array(places, dtype=int)[order].tolist()
    return in_order
