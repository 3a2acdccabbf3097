"""The methods that read, correct, export and erase what is held of a person."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from anyio import to_thread

from penchant.beliefs.learning import absorb
from penchant.beliefs.memory import Memory
from penchant.domain.catalogue import Catalogue
from penchant.domain.evidence import Evidence, Stance
from penchant.domain.options import Option, Scalar
from penchant.domain.preferences import Learned, Preference
from penchant.domain.turns import Turn
from penchant.errors import InvalidInputError, NotFoundError
from penchant.pipeline.forget import current, finish_forgetting, forget, forget_person, recount
from penchant.pipeline.reread import Reread, reread
from penchant.pipeline.services import Services
from penchant.runtime import arguments
from penchant.runtime.arguments import When
from penchant.runtime.bridge import blocking
from penchant.runtime.engine import WAIT_FOR_WORDS, Methods
from penchant.runtime.imports import Imported, OnProgress, import_history
from penchant.stores.database import to_the_end
from penchant.stores.encoding import read_export, write_export


class Records(Methods):
    async def aset_preference(
        self,
        user: str,
        value: Scalar,
        *,
        stance: Stance | str,
        attribute: str | None = None,
        kind: str | None = None,
    ) -> Learned:
        """Record a preference exactly as given, with no reader in the way."""
        async with self._user_lock(user, wait=0):
            event = arguments.setting(self._services.clock(), value, stance, attribute, kind)
            return await self._runner.learn(user, event)

    async def anote(
        self,
        user: str,
        text: str,
        *,
        kind: str | None = None,
        event_id: str | None = None,
        at: When = None,
    ) -> Learned:
        """Take in what your own records say of the person, such as a summary of past talks."""
        event = arguments.note(*self._stamp(at, event_id, user), text, kind)
        async with self._user_lock(user, wait=0):
            return await self._learn(user, event, at)

    async def aimport_history(
        self,
        rows: Iterable[Mapping[str, Any]],
        *,
        catalogue: Iterable[Option | str] | None = None,
        on_progress: OnProgress | None = None,
    ) -> Imported:
        """Take in many people's past messages, notes, ratings and picks, each once and dated.

        `on_progress` is called with the number of rows that are done, and the number in all.
        """
        self._engine.check_open()
        options = None if catalogue is None else Catalogue(catalogue)
        return await import_history(self._engine, rows, options, on_progress)

    async def acorrect(self, user: str, preference_id: str, *, stance: Stance | str) -> Learned:
        """Give a listed preference another stance. If it was a hard limit, that is lifted."""
        async with self._user_lock(user):
            event = await _correction(self._services, user, preference_id, stance)
            return await self._runner.learn(user, event)

    async def apreferences(self, user: str) -> list[Preference]:
        """What is believed of the person now: limits, instructions, facts, tastes and rubrics."""
        async with self._user_lock(user):
            return await current(user, self._services)

    async def ahistory(self, user: str) -> list[Learned]:
        """Each piece of evidence, oldest first, with what it added, confirmed or replaced."""
        async with self._user_lock(user):
            person, memory = await self._services.people.load(user), Memory()
            in_order = [*person.memory.in_order]
            return await to_thread.run_sync(
                lambda: [absorb(memory, one, person.vectors) for one in in_order]
            )

    async def aturn(self, user: str, turn_id: str) -> Turn:
        """A past or paused turn."""
        async with self._user_lock(user):
            return await self._runner.shown(user, await self._runner.record(user, turn_id))

    async def aexport(self, user: str) -> dict[str, Any]:
        """All that is held of the person, ready for `json.dump`."""
        async with self._user_lock(user):
            bodies = await self._services.ledger.bodies(user)
        return await to_thread.run_sync(write_export, user, *bodies)

    async def arestore(self, data: Mapping[str, Any]) -> str:
        """Add an export to whatever is held of its person, and return their id."""
        export = await to_thread.run_sync(read_export, data)
        async with self._user_lock(export.user, wait=0):
            ledger = self._services.ledger
            await ledger.add(export.user, export.evidence, export.turns, export.unread)
            await recount(export.user, self._services)
        return export.user

    async def aforget(self, user: str, preference_id: str | None = None) -> None:
        """Erase the person, or one of their preferences, for good."""
        async with self._user_lock(user, wait=WAIT_FOR_WORDS if preference_id else 0):
            await to_the_end(self._forget(user, preference_id))

    async def _forget(self, user: str, preference_id: str | None) -> None:
        services = self._services
        if preference_id is None:
            if self._engine.inbox:
                await self._engine.inbox.erase(user)
            await forget_person(user, services)
        elif not await finish_forgetting(user, services) or any(
            one.id == preference_id for one in await current(user, services)
        ):
            await forget(user, [await _held(services, user, preference_id)], services)

    async def areread(self, user: str) -> Reread:
        """Read the person's stored words again with today's reader. It drops no hard limit."""
        async with self._user_lock(user):
            return await reread(user, self._services)

    set_preference = blocking(aset_preference)
    note = blocking(anote)
    import_history = blocking(aimport_history)
    correct = blocking(acorrect)
    preferences = blocking(apreferences)
    history = blocking(ahistory)
    turn = blocking(aturn)
    export = blocking(aexport)
    restore = blocking(arestore)
    forget = blocking(aforget)
    reread = blocking(areread)


async def _correction(
    services: Services, user: str, preference_id: str, stance: Stance | str
) -> Evidence:
    """A setting that takes the place of a preference, in the same scope."""
    old = await _held(services, user, preference_id)
    if old.stance is Stance.WRITING:
        raise InvalidInputError("That is part of their rubric. Change it with edit_rubric().")
    if old.stance.verbatim:
        raise InvalidInputError("A fact or an instruction has no other stance. Forget it instead.")
    evidence = (await services.people.load(user)).memory.evidence
    stated = (c for one in old.evidence_ids for c in evidence[one].claims if c.subject == old.value)
    when = next((claim.when for claim in stated), None)
    where = old.attribute, old.kind
    new = arguments.setting(services.clock(), old.value, stance, *where)
    claims = new.claims
    if old.stance.firm and not claims[0].stance.firm:
        claims = (*arguments.setting(new.at, old.value, Stance.LIFTED, *where).claims, *claims)
    return replace(
        new,
        change=True,
        claims=tuple(replace(claim, when=when, about=old.about) for claim in claims),
    )


async def _held(services: Services, user: str, preference_id: str) -> Preference:
    for preference in await current(user, services):
        if preference.id == preference_id:
            return preference
    raise NotFoundError("This person has no such preference. List them with preferences().")
