"""Read, export and erase what is held of a person. The caller holds the person's lock."""

from dataclasses import replace
from typing import Any

from anyio import to_thread

from penchant.beliefs.erasure import checks_against, without
from penchant.beliefs.errors import NotFoundError
from penchant.beliefs.evidence import Evidence
from penchant.beliefs.learning import Learned, absorb
from penchant.beliefs.memory import Memory
from penchant.beliefs.preferences import Preference, preferences
from penchant.beliefs.turns import TurnRecord
from penchant.nodes.services import Services
from penchant.runner import Runner
from penchant.stores.checkpoints import Checkpoints
from penchant.stores.formats import EXPORT, FORMAT, Export


async def current_preferences(services: Services, user: str) -> list[Preference]:
    person = await services.people.load(user)
    return await to_thread.run_sync(preferences, person.memory, person.vectors, services.clock())


async def history(services: Services, user: str) -> list[Learned]:
    person = await services.people.load(user)
    in_order = sorted(person.memory.evidence.values(), key=lambda evidence: evidence.at)
    memory = Memory()
    return await to_thread.run_sync(
        lambda: [absorb(memory, one, person.vectors) for one in in_order]
    )


async def export(services: Services, user: str) -> dict[str, Any]:
    _, _, evidence, unread = await services.ledger.changes(user)
    turns = await services.ledger.turns(user)
    whole = Export(format=FORMAT, user=user, evidence=evidence, turns=turns, unread=tuple(unread))
    return dict(EXPORT.dump_python(whole, mode="json", exclude_defaults=True))


async def forget(runner: Runner, user: str, preference_id: str | None) -> None:
    services = runner.services
    key, _, evidence, unread = await services.ledger.changes(user)
    kept: list[Evidence] = []
    turns: list[TurnRecord] = []
    if preference_id is None:
        await runner.drop_threads(await services.ledger.threads(of=user))
    else:
        held = {one.id: one for one in await current_preferences(services, user)}
        if preference_id not in held:
            raise NotFoundError("This person has no such preference. List them with preferences().")
        earlier = await services.ledger.turns(user)
        kept, turns = _less(held[preference_id], evidence, earlier)
        await runner.drop_threads(sorted({t.id for t in earlier} - {t.id for t in turns}))
    await services.ledger.rewrite(user, kept, turns, unread if preference_id else [])
    if isinstance(runner.checkpointer, Checkpoints):
        await runner.checkpointer.scrub()
    await services.people.drop(user, key)
    services.clear()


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
