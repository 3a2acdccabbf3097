"""Read, correct, export and erase what is held of a person. The caller holds the person's lock."""

from dataclasses import replace
from typing import Any

from anyio import to_thread

from penchant import arguments
from penchant.beliefs.erasure import checks_against, without
from penchant.beliefs.errors import NotFoundError
from penchant.beliefs.evidence import Evidence, Stance
from penchant.beliefs.learning import Learned, absorb
from penchant.beliefs.memory import Memory
from penchant.beliefs.preferences import Preference, preferences
from penchant.beliefs.turns import TurnRecord
from penchant.engine import Engine
from penchant.nodes.services import Services
from penchant.stores.checkpoints import ThreadedSaver
from penchant.stores.formats import EXPORT, FORMAT, Export


async def current_preferences(services: Services, user: str) -> list[Preference]:
    person = await services.people.load(user)
    return await to_thread.run_sync(preferences, person.memory, person.vectors, services.clock())


async def history(services: Services, user: str) -> list[Learned]:
    person = await services.people.load(user)
    in_order = sorted(person.memory.evidence.values(), key=lambda one: (one.at, one.id))
    memory = Memory()
    return await to_thread.run_sync(
        lambda: [absorb(memory, one, person.vectors) for one in in_order]
    )


async def export(services: Services, user: str) -> dict[str, Any]:
    _, _, evidence, unread, _ = await services.ledger.changes(user)
    turns = await services.ledger.turns(user)
    whole = Export(format=FORMAT, user=user, evidence=evidence, turns=turns, unread=tuple(unread))
    return dict(EXPORT.dump_python(whole, mode="json", exclude_defaults=True))


async def forget(engine: Engine, user: str, preference_id: str | None) -> None:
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
    services.clear()
    await engine.feed.erase(user)
    if isinstance(runner.checkpointer, ThreadedSaver):
        await runner.checkpointer.scrub(None if preference_id else user)


async def correction(
    services: Services, user: str, preference_id: str, stance: Stance | str
) -> Evidence:
    """A setting that takes the place of a preference, in the same scope."""
    old = await _held(services, user, preference_id)
    evidence = (await services.people.load(user)).memory.evidence
    stated = (c for one in old.evidence_ids for c in evidence[one].claims if c.subject == old.value)
    when = next((claim.when for claim in stated), None)
    where = old.attribute, old.kind
    new = arguments.setting(services.clock(), old.value, stance, *where)
    claims = new.claims
    if old.stance.firm and not claims[0].stance.firm:
        claims = (*arguments.setting(new.at, old.value, Stance.LIFTED, *where).claims, *claims)
    return replace(new, change=True, claims=tuple(replace(claim, when=when) for claim in claims))


async def _held(services: Services, user: str, preference_id: str) -> Preference:
    for preference in await current_preferences(services, user):
        if preference.id == preference_id:
            return preference
    raise NotFoundError("This person has no such preference. List them with preferences().")


def _less(
    preference: Preference, evidence: list[Evidence], turns: list[TurnRecord]
) -> tuple[list[Evidence], list[TurnRecord]]:
    left = [(one, without(preference, one)) for one in evidence]
    # A taste that was stated in a request is also in the words of that request.
    telling = {one.text for one, rest in left if rest is not one and one.source == "request"}

    def reworded(record: Any) -> Any:
        if record.occasion is None or record.occasion.request not in telling:
            return record
        return replace(record, occasion=replace(record.occasion, request="(forgotten)"))

    quiet = (t for t in turns if not any(checks_against(preference, a.confirms) for a in t.asked))
    # What was written with the preference in hand may repeat it.
    cited = set(preference.evidence_ids)
    blanked = (replace(turn, text=None) if cited & {*turn.because} else turn for turn in quiet)
    return [reworded(rest) for _, rest in left if rest], [reworded(turn) for turn in blanked]
