"""The methods that read, correct, export and erase what is held of a person."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from anyio import to_thread

from penchant.beliefs.crowd import votes
from penchant.beliefs.erasure import checks_against, without
from penchant.beliefs.learning import absorb
from penchant.beliefs.memory import Memory
from penchant.beliefs.preferences import preferences
from penchant.domain.checks import checked_text
from penchant.domain.constraints import Constraints
from penchant.domain.evidence import Evidence, Stance
from penchant.domain.options import Scalar
from penchant.domain.preferences import Learned, Preference
from penchant.domain.turns import Mark, Turn, TurnRecord
from penchant.domain.words import stems
from penchant.errors import InvalidInputError, NotFoundError
from penchant.pipeline.services import Services
from penchant.rubrics.criteria import standard
from penchant.runtime import arguments
from penchant.runtime.bridge import blocking
from penchant.runtime.engine import WAIT_FOR_WORDS, Engine, Methods
from penchant.stores.checkpoints import ThreadedSaver
from penchant.stores.database import threaded
from penchant.stores.encoding import Export, read_export, write_export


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
        self, user: str, text: str, *, kind: str | None = None, event_id: str | None = None
    ) -> Learned:
        """Take in what your own records say of the person, such as a summary of past talks."""
        event = Evidence(
            id=arguments.new_id(event_id, user),
            at=self._services.clock(),
            source="note",
            text=checked_text(text, "note"),
            kind=arguments.optional_id(kind, "kind"),
        )
        async with self._user_lock(user, wait=0):
            return await self._runner.learn(user, event)

    async def acorrect(self, user: str, preference_id: str, *, stance: Stance | str) -> Learned:
        """Give a listed preference another stance. If it was a hard limit, that is lifted."""
        async with self._user_lock(user):
            event = await _correction(self._services, user, preference_id, stance)
            return await self._runner.learn(user, event)

    async def apreferences(self, user: str) -> list[Preference]:
        """What is believed of the person now: hard limits, then tastes, then their rubrics."""
        async with self._user_lock(user):
            return await _current(self._services, user)

    async def ahistory(self, user: str) -> list[Learned]:
        """Each piece of evidence, oldest first, with what it added, confirmed or replaced."""
        async with self._user_lock(user):
            person, memory = await self._services.people.load(user), Memory()
            in_order = sorted(person.memory.evidence.values(), key=lambda one: (one.at, one.id))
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
            _, _, evidence, unread, _ = await self._services.ledger.changes(user)
            turns = await self._services.ledger.turns(user)
        return write_export(Export(user, evidence, turns, unread))

    async def arestore(self, data: Mapping[str, Any]) -> str:
        """Add an export to whatever is held of its person, and return their id."""
        export = read_export(data)
        async with self._user_lock(export.user, wait=0):
            ledger = self._services.ledger
            await ledger.add(export.user, export.evidence, export.turns, export.unread)
            await _recount(self._services, export.user)
        return export.user

    async def aforget(self, user: str, preference_id: str | None = None) -> None:
        """Erase the person, or one of their preferences, for good."""
        async with self._user_lock(user, wait=WAIT_FOR_WORDS if preference_id else 0):
            await _forget(self._engine, user, preference_id)

    set_preference = blocking(aset_preference)
    note = blocking(anote)
    correct = blocking(acorrect)
    preferences = blocking(apreferences)
    history = blocking(ahistory)
    turn = blocking(aturn)
    export = blocking(aexport)
    restore = blocking(arestore)
    forget = blocking(aforget)


async def _current(services: Services, user: str) -> list[Preference]:
    person = await services.people.load(user)
    return await to_thread.run_sync(preferences, person.memory, person.vectors, services.clock())


async def _recount(services: Services, user: str) -> None:
    if services.pooling and (held := votes(await _current(services, user))):
        await services.ledger.vote(user, held, ())


async def _forget(engine: Engine, user: str, preference_id: str | None) -> None:
    runner, services = engine.runner, engine.services
    key, _, evidence, unread, _ = await services.ledger.changes(user)
    kept: list[Evidence] = []
    turns: list[TurnRecord] = []
    if preference_id is None:
        if engine.inbox:
            await engine.inbox.erase(user)
        await runner.drop_threads(await services.ledger.threads(of=user))
    else:
        preference = await _held(services, user, preference_id)
        earlier = await services.ledger.turns(user)
        kept, turns = _less(preference, evidence, earlier)
        await runner.drop_threads(sorted({t.id for t in earlier} - {t.id for t in turns}))
    await services.ledger.rewrite(user, kept, turns, unread if preference_id else [])
    await services.people.drop(user, key)
    await threaded(services.adapters.sweep)()
    services.clear()
    if preference_id:
        await _recount(services, user)
    await engine.feed.erase(user)
    if isinstance(runner.checkpointer, ThreadedSaver):
        await runner.checkpointer.scrub(None if preference_id else user)


async def _correction(
    services: Services, user: str, preference_id: str, stance: Stance | str
) -> Evidence:
    """A setting that takes the place of a preference, in the same scope."""
    old = await _held(services, user, preference_id)
    if old.stance is Stance.WRITING:
        raise InvalidInputError("That is part of their rubric. Change it with edit_rubric().")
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
    for preference in await _current(services, user):
        if preference.id == preference_id:
            return preference
    raise NotFoundError("This person has no such preference. List them with preferences().")


def _less(
    preference: Preference, evidence: list[Evidence], turns: list[TurnRecord]
) -> tuple[list[Evidence], list[TurnRecord]]:
    left = [(one, without(preference, one)) for one in evidence]
    # A taste that was stated in a request is also in the words of that request.
    telling = {one.text for one, rest in left if rest is not one}

    def reworded(record: Any) -> Any:
        if record.occasion is None or record.occasion.request not in telling:
            return record
        return replace(record, occasion=replace(record.occasion, request="(forgotten)"))

    quiet = (t for t in turns if not any(checks_against(preference, a.confirms) for a in t.asked))
    # What was written with the preference in hand may repeat it.
    cited = set(preference.evidence_ids)
    blanked = (
        replace(
            turn,
            text=None if cited & {*turn.because} else turn.text,
            marks=tuple(mark for mark in turn.marks if not _marks(preference, mark)),
            plan=() if preference.stance is Stance.WRITING else turn.plan,
            withheld=tuple(one for one in turn.withheld if one.limit not in cited),
            unmet=tuple(said for said in turn.unmet if not _names(preference, said)),
            constraints=turn.constraints and _without(preference, turn.constraints, telling),
        )
        for turn in quiet
    )
    return [reworded(rest) for _, rest in left if rest], [reworded(turn) for turn in blanked]


def _without(
    preference: Preference, constraints: Constraints, told: set[str | None]
) -> Constraints:
    """The constraints of a search, less those that came of the words that are forgotten."""
    return replace(
        constraints,
        conditions=tuple(c for c in constraints.conditions if not _names(preference, c.said)),
        wishes=tuple(
            wish
            for wish in constraints.wishes
            if wish.quote not in told and not _names(preference, wish.quote)
        ),
    )


def _names(preference: Preference, text: str) -> bool:
    return not set(stems(preference.value)).isdisjoint(stems(text))


def _marks(preference: Preference, mark: Mark) -> bool:
    """Whether the mark is for this criterion, perhaps as it stood earlier."""
    matters = {standard(text, "").matter for text in (preference.value, mark.criterion)}
    return preference.stance is Stance.WRITING and len(matters) == 1
