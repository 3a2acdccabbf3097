"""Read a person's stored words again, as today's reader would have read them."""

from dataclasses import dataclass, replace
from typing import TypeVar

from penchant.beliefs.erasure import paraphrase
from penchant.beliefs.memory import Memory
from penchant.beliefs.preferences import preferences
from penchant.beliefs.statements import preference_id
from penchant.domain.evidence import IN_ORDER, Claim, Evidence, Stance
from penchant.domain.preferences import Preference
from penchant.domain.turns import REPLIES, TurnRecord
from penchant.domain.vectors import Vector
from penchant.domain.words import stems
from penchant.language.readers.base import Reading
from penchant.language.secrets import masked
from penchant.pipeline.forget import current, rewrite
from penchant.pipeline.forget_requests import may_be_wish, wish_in
from penchant.pipeline.read import as_statement, read_statement
from penchant.pipeline.redact import FORGOTTEN, without_preference
from penchant.pipeline.services import Services
from penchant.pipeline.topics import settled
from penchant.stores.people import Person, texts_of

Record = TypeVar("Record", Evidence, TurnRecord)


@dataclass(frozen=True, kw_only=True)
class Reread:
    added: tuple[Preference, ...]
    removed: tuple[Preference, ...]
    doubted: tuple[Preference, ...]
    """Hard limits that the reader no longer finds. They stand until you `forget` them."""


async def reread(user: str, services: Services) -> Reread:
    person, before = await services.people.load(user), await current(user, services)
    turns = await services.ledger.turns(user)
    stored = sorted(person.memory.evidence.values(), key=IN_ORDER)
    known = {one.quote.strip() for one in stored} | {FORGOTTEN}
    messages = [_message(t) for t in turns if _is_chat(t) and t.occasion.request not in known]
    replay = _Replay(person, [*map(_masked, turns)], services)
    in_order = sorted(map(_masked_evidence, [*stored, *messages]), key=IN_ORDER)
    await replay.reader.prepare([(one.quote, one.asked) for one in in_order if replay.reads(one)])
    for evidence in in_order:
        await replay.take(evidence)
    kept = list(replay.memory.evidence.values())
    if kept != stored or replay.turns != turns:
        await rewrite(user, kept, replay.turns, person.unread, services)
    after = await current(user, services)
    old, new = ({one.id for one in own} for own in (before, after))
    return Reread(
        added=tuple(one for one in after if one.id not in old),
        removed=tuple(one for one in before if one.id not in new),
        doubted=tuple(one for one in after if one.id in replay.doubted - replay.found),
    )


class _Replay:
    """A new memory, built from the old words one piece at a time."""

    def __init__(self, person: Person, turns: list[TurnRecord], services: Services) -> None:
        self.memory, self.turns, self._services = Memory(), turns, services
        self.reader = services.reader_for(person.user, person)
        self._vectors: dict[str, Vector] = dict(person.vectors)
        self._stored = person.memory.evidence
        self.doubted, self.found = set[str](), set[str]()

    def reads(self, old: Evidence) -> bool:
        """Words in a turn were tied to its options, and a chat model read better than we can."""
        things = [claim for claim in old.claims if claim.subject != claim.quote]
        paraphrased = any(claim.quote == paraphrase(claim) for claim in things)
        modelled = any(claim.restated for claim in old.claims) and not self.reader.knows_the_world
        is_statement = old.source == "statement" and old.text is not None and not old.one_off
        return is_statement and not (paraphrased or modelled or old.is_pasted)

    async def take(self, old: Evidence) -> None:
        services = self._services
        reading = await read_statement(old, self.reader, services) if self.reads(old) else None
        if reading is None or (reading.unreadable and old.claims):
            self.found.update(map(preference_id, old.claims))
            await self._add(old)
            return
        rest = await self._forget(old, reading) if may_be_wish(reading) else None
        new = rest or as_statement(old, reading)
        self.found.update(map(preference_id, new.claims))
        # A hard limit, and the end of one, stay exactly as they were.
        fixed = [c for c in old.claims if c.stance.firm or c.stance is Stance.LIFTED]
        self.doubted.update(map(preference_id, fixed))
        fresh = (c for c in new.claims if not self._touches_limit(c, fixed, old))
        new = replace(new, claims=(*fixed, *fresh), text=old.text if fixed else new.text)
        if new.claims or old.id in self._stored:
            await self._embed(new)
            await self._add(await settled(new, self.memory, self._vectors, services.local_reader))

    def _touches_limit(self, claim: Claim, fixed: list[Claim], old: Evidence) -> bool:
        """Whether it would repeat or end a limit, in a way that the old reading did not."""
        if claim.stance.firm or claim.stance is Stance.LIFTED:
            return claim.stance is Stance.LIFTED or preference_id(claim) in map(
                preference_id, fixed
            )
        limited = any(
            topic.subject == stems(claim.subject) for topic in self.memory.statements.limits
        )
        is_new = preference_id(claim) not in map(preference_id, old.claims)
        return limited and claim.stance.positive and is_new

    async def _embed(self, evidence: Evidence) -> None:
        texts = {*texts_of(evidence.occasion, evidence)} - self._vectors.keys()
        self._vectors |= await self._services.embedder.embed(texts)

    async def _add(self, evidence: Evidence) -> None:
        await self._embed(evidence)
        self.memory.extend([evidence], self._vectors)

    async def _forget(self, asking: Evidence, reading: Reading) -> Evidence | None:
        """Grant any wish to forget in the words, and return what is then left of them."""
        listed = preferences(self.memory, self._vectors, asking.at)
        held = [one for one in listed if not one.stance.firm]
        wish = await wish_in(asking, reading, held, self.memory, self.turns, self._services)
        if not wish or not wish.gone:
            return wish and wish.rest
        evidence = list(self.memory.evidence.values())
        for preference in wish.gone:
            evidence, self.turns = without_preference(preference, evidence, self.turns, asking)
        self.memory = Memory()
        for one in evidence:
            await self._add(one)
        return wish.rest


def _is_chat(turn: TurnRecord) -> bool:
    """Whether the middleware kept it, and so its request is a message of theirs."""
    return turn.conversation in (turn.id, REPLIES)


def _message(turn: TurnRecord) -> Evidence:
    text = turn.occasion.request
    return Evidence(id=f"{turn.id}/request", at=turn.at, source="statement", text=text)


def _masked(record: Record) -> Record:
    occasion = record.occasion and replace(record.occasion, request=masked(record.occasion.request))
    return replace(record, occasion=occasion, text=record.text and masked(record.text))


def _masked_evidence(evidence: Evidence) -> Evidence:
    """A claim whose subject is a secret goes, unless it is a hard limit."""
    claims = []
    for claim in evidence.claims:
        quote = masked(claim.quote)
        start = claim.start if claim.restated or quote == claim.quote else quote.find(claim.subject)
        if start >= 0 or claim.stance.firm:
            claims.append(replace(claim, quote=quote, start=max(start, 0)))
    return replace(_masked(evidence), claims=tuple(claims))
