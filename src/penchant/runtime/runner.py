"""Run the graph for one call. The caller holds the person's lock."""

import asyncio
from dataclasses import replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import StateGraph
from langgraph.types import Command

from penchant.domain.checks import MAX_ID, checked_text
from penchant.domain.evidence import Evidence
from penchant.domain.preferences import Learned
from penchant.domain.turns import Turn, TurnRecord
from penchant.errors import ConflictError, ExpiredError, NotFoundError
from penchant.graphs.loop import wire
from penchant.language.chat import OnToken
from penchant.language.replies import details
from penchant.language.tracing import is_traced, traced_context
from penchant.nodes.act import ON_TOKEN
from penchant.nodes.state import State
from penchant.pipeline.learn import learn
from penchant.pipeline.services import Services
from penchant.stores.people import Person

QUESTION_LIFETIME = 7 * 24 * 3600
SWEEP_EVERY = 3600


class Runner:
    def __init__(self, services: Services) -> None:
        self.services, self.checkpointer = services, services.checkpointer
        loop = wire(StateGraph(State), services)
        self._pausable = loop.compile(self.checkpointer, name="penchant")
        # A run that cannot pause has nothing to checkpoint.
        self._straight = loop.compile(False, name="penchant")
        self._swept = 0.0

    async def request(
        self, user: str, record: TurnRecord, max_questions: int, on_token: OnToken | None = None
    ) -> Turn:
        state = State(user=user, turn_id=record.id, max_questions=max_questions, record=record)
        if not max_questions:
            run = self._straight.ainvoke(state, {"configurable": {ON_TOKEN: on_token}})
            return _shown(await _isolated(run))
        await self._sweep()
        return await self._run_checkpointed(state, record.id, on_token)

    async def answer(
        self,
        user: str,
        turn_id: str,
        text: str,
        question_id: str | None = None,
        on_token: OnToken | None = None,
    ) -> Turn:
        record = await self.record(user, turn_id)
        person = await self.services.people.load(user)
        ids = [asked.question.id for asked in record.asked]
        if not ids:
            raise ConflictError("This turn asked no question. Use feedback() to comment on it.")
        if question_id is not None and question_id not in ids:
            raise NotFoundError("This turn has no such question. Pass turn.question.id.")
        question_id = question_id or ids[-1]
        earlier = person.memory.evidence.get(question_id)
        if earlier and earlier.text != text:
            raise ConflictError("This question already has another answer. Use feedback().")
        if record.status != "asking" or question_id != ids[-1]:
            return view(record, person)
        if await self.expired(user, record):
            raise ExpiredError("This question has expired. Make the request again.")
        if (await self._pausable.aget_state(_thread(turn_id))).next != ("clarify",):
            # An earlier answer failed half way, such as on a model's download: pause again.
            paused = State(question=record.asked[-1].question.as_json())
            await self._pausable.aupdate_state(_thread(turn_id), paused, as_node="detect_ambiguity")
        return await self._run_checkpointed(Command(resume=text), turn_id, on_token)

    async def learn(self, user: str, event: Evidence) -> Learned:
        """Going through the graph doubles the time, so that is done only when a host traces."""
        if is_traced():
            result = await _isolated(self._straight.ainvoke(State(user=user, event=event)))
            lesson: Learned = result["lesson"]
            return lesson
        return await learn(user, event, None, self.services)

    async def record(self, user: str, turn_id: str) -> TurnRecord:
        record = await self.services.ledger.turn(user, checked_text(turn_id, "turn id", MAX_ID))
        if record is None:
            raise NotFoundError(
                f"This person has no turn {turn_id!r}. Pass the id of a turn that was theirs."
            )
        return record

    async def shown(self, user: str, record: TurnRecord) -> Turn:
        return view(record, await self.services.people.load(user))

    async def expired(self, user: str, record: TurnRecord) -> bool:
        """A restored turn has the id of its original, but not its pause."""
        too_old = self.services.clock() - record.at > QUESTION_LIFETIME
        if too_old or record.id not in await self.services.ledger.threads(of=user):
            return True
        return await self.checkpointer.aget_tuple(_thread(record.id)) is None

    async def _run_checkpointed(
        self, start: State | Command[Any], turn_id: str, on_token: OnToken | None
    ) -> Turn:
        config: RunnableConfig = {"configurable": {"thread_id": turn_id, ON_TOKEN: on_token}}
        try:
            result = await _isolated(self._pausable.ainvoke(start, config, durability="exit"))
        except BaseException:
            if not isinstance(start, Command):
                await self.checkpointer.adelete_thread(turn_id)
            raise
        record: TurnRecord = result["record"]
        if record.status != "asking":
            await (
                self.services.drop_threads([turn_id])
                if record.asked
                else self.checkpointer.adelete_thread(turn_id)
            )
        return _shown(result)

    async def _sweep(self) -> None:
        now = self.services.clock()
        if now - self._swept > SWEEP_EVERY:
            self._swept = now
            await self.services.drop_threads(
                await self.services.ledger.threads(before=now - QUESTION_LIFETIME)
            )


def view(record: TurnRecord, person: Person) -> Turn:
    """A stored turn as callers see it."""
    choice = record.occasion.option(record.choice)
    conditions = record.constraints.conditions if record.constraints else ()
    return Turn(
        id=record.id,
        request=record.occasion.request,
        status=record.status,
        question=record.asked[-1].question if record.status == "asking" else None,
        choice=choice,
        text=record.text,
        confidence=record.confidence,
        because=person.quotes(record.because),
        unchecked=person.quotes(record.unchecked),
        unmet=record.unmet,
        details=details(choice, tuple(c.attribute for c in conditions)) if choice else (),
        withheld=tuple(
            replace(withheld, limit=quote)
            for withheld in record.withheld
            for quote in person.quotes([withheld.limit])
        ),
        marks=record.marks,
        plan=record.plan,
    )


def _shown(result: dict[str, Any]) -> Turn:
    return view(result["record"], result["person"])


def _thread(turn_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": turn_id}}


async def _isolated(run: Any) -> dict[str, Any]:
    """Called from a host's node, the graph would join the host's thread and stream."""
    result: dict[str, Any] = await asyncio.create_task(run, context=traced_context())
    return result
