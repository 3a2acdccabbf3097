"""Erase a person, or some of their preferences, from every store."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from anyio import to_thread

from penchant.beliefs.crowd import votes, weight_votes
from penchant.beliefs.erasure import checks_against, without
from penchant.beliefs.preferences import preferences
from penchant.domain.constraints import Constraints
from penchant.domain.evidence import Evidence, Stance, Unread
from penchant.domain.preferences import Preference
from penchant.domain.turns import Mark, TurnRecord
from penchant.domain.words import stems
from penchant.language.readers.structure import GAP
from penchant.language.requests.lexicon import telling_stems
from penchant.pipeline.services import Services
from penchant.rubrics.criteria import standard
from penchant.stores.checkpoints import ThreadedSaver
from penchant.stores.database import threaded

FORGOTTEN = "(forgotten)"


async def current(user: str, services: Services) -> list[Preference]:
    person = await services.people.load(user)
    return await to_thread.run_sync(preferences, person.memory, person.vectors, services.clock())


async def recount(user: str, services: Services) -> None:
    if not services.pooling:
        return
    cast = dict.fromkeys(votes(await current(user, services)), True)
    situations = (await services.people.load(user)).memory.learner.situations
    for (kind, _), track in sorted(situations.by_kind.items(), key=lambda pair: pair[1].tick):
        cast |= weight_votes(track.posterior, kind)
    if held := [ballot for ballot in cast if cast[ballot]]:
        await services.ledger.vote(user, held, cast.keys() - held)


async def forget_person(user: str, services: Services) -> None:
    await services.drop_threads(await services.ledger.threads(of=user))
    await services.ledger.drop_imported(user)
    await rewrite(user, [], [], [], services)
    if isinstance(services.checkpointer, ThreadedSaver):
        await services.checkpointer.scrub(user)


async def forget(
    user: str,
    gone: Sequence[Preference],
    services: Services,
    asking: Evidence | None = None,
    instead: Evidence | None = None,
) -> None:
    """The words `asking` for it name what is forgotten, so `instead` is stored in their place."""
    _, _, evidence, unread, _ = await services.ledger.changes(user)
    turns = earlier = await services.ledger.turns(user)
    for preference in gone:
        evidence, turns = without_preference(preference, evidence, turns, asking)
    await services.drop_threads(sorted({t.id for t in earlier} - {t.id for t in turns}))
    unread = [one for one in unread if not asking or one.event.id != asking.id]
    await rewrite(user, [*evidence, *filter(None, [instead])], turns, unread, services)
    if isinstance(services.checkpointer, ThreadedSaver):
        await services.checkpointer.scrub(None)


async def rewrite(
    user: str,
    evidence: Sequence[Evidence],
    turns: Sequence[TurnRecord],
    unread: Sequence[Unread],
    services: Services,
) -> None:
    """Keep only these of the person, and drop all that was derived from the rest."""
    key = await services.ledger.key(user)
    await services.ledger.rewrite(user, evidence, turns, unread)
    await services.people.drop(user, key)
    await threaded(services.adapters.sweep)()
    services.clear()
    if evidence:
        await recount(user, services)
    await services.feed.erase(user)


def without_preference(
    preference: Preference,
    evidence: Sequence[Evidence],
    turns: Sequence[TurnRecord],
    asking: Evidence | None = None,
) -> tuple[list[Evidence], list[TurnRecord]]:
    """The evidence and the turns as they must be once `preference` is forgotten."""
    left = list(zip(evidence, without(preference, evidence), strict=True))
    # A taste that was stated in a request is also in the words of that request.
    telling = [one for one, rest in left if rest is not one] + ([asking] if asking else [])
    told = {part.strip() for one in telling for part in (one.text or "").split(GAP)} - {""}

    def tells(request: str) -> bool:
        """A message is stored without what was pasted into it, and its turn is stored whole."""
        return request.strip() in told or (
            _names(preference, request) and any(words in request for words in told)
        )

    def reworded(record: Any) -> Any:
        if record.occasion is None or not tells(record.occasion.request):
            return record
        return replace(record, occasion=replace(record.occasion, request=FORGOTTEN))

    def repeats(turn: TurnRecord) -> bool:
        """What was written with the preference in hand, or in reply to it, may repeat it."""
        in_passing = turn.expires is not None and _names(preference, turn.text or "")
        return in_passing or tells(turn.occasion.request) or not cited.isdisjoint(turn.because)

    quiet = (t for t in turns if not any(checks_against(preference, a.confirms) for a in t.asked))
    cited = set(preference.evidence_ids)
    blanked = (
        replace(
            turn,
            text=None if repeats(turn) else turn.text,
            marks=tuple(mark for mark in turn.marks if not _marks(preference, mark)),
            plan=() if preference.stance is Stance.WRITING else turn.plan,
            withheld=tuple(one for one in turn.withheld if one.limit not in cited),
            unmet=tuple(said for said in turn.unmet if not _names(preference, said)),
            constraints=turn.constraints and _without(preference, turn.constraints, told),
        )
        for turn in quiet
    )
    kept = (
        replace(one, asked="") if _names(preference, one.asked) else one for _, one in left if one
    )
    return [*map(reworded, kept)], [*map(reworded, blanked)]


def _without(preference: Preference, constraints: Constraints, told: set[str]) -> Constraints:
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
    return not (telling_stems(preference.value) or {*stems(preference.value)}).isdisjoint(
        stems(text)
    )


def _marks(preference: Preference, mark: Mark) -> bool:
    """Whether the mark is for this criterion, perhaps as it stood earlier."""
    matters = {standard(text, "").matter for text in (preference.value, mark.criterion)}
    return preference.stance is Stance.WRITING and len(matters) == 1
