"""Start a run: store what the person has just said, to be read in the background."""

import logging
from collections.abc import Sequence
from copy import deepcopy

from anyio import to_thread
from langchain_core.messages import AnyMessage

from penchant.beliefs.statements import Limit
from penchant.domain.checks import MAX_TEXT
from penchant.domain.evidence import Evidence
from penchant.errors import ModelError
from penchant.language.readers.structure import shortened
from penchant.language.secrets import masked
from penchant.middleware.run import (
    TURN_ID,
    Run,
    last_reply,
    remembers,
    results_in,
    since_model,
    user_of,
)
from penchant.middleware.speakers import own, spoken, text_of
from penchant.pipeline.answers import is_answer, take_answer
from penchant.pipeline.assess import assess
from penchant.pipeline.decide import conclude
from penchant.pipeline.forget_requests import OF_MEMORY, wish_of
from penchant.pipeline.read import read_statement
from penchant.pipeline.services import Services
from penchant.runtime import arguments
from penchant.runtime.arguments import NO_WORDS
from penchant.runtime.engine import Engine

WAIT_FOR_EARLIER_WORDS = 1.0
"""Words that take longer to read go into the prompt as they are."""
MESSAGES_CHECKED = 20

log = logging.getLogger("penchant")


def new_run(messages: Sequence[AnyMessage]) -> Run:
    said = spoken(messages)
    return Run(
        id=arguments.new_id(None),
        request=masked(shortened(text_of(said[-1]), MAX_TEXT))[:MAX_TEXT] if said else NO_WORDS,
        person=None,
        heard=[],
        notes={one.tool_call_id: "" for one in results_in(since_model(messages))},
        cited=[],
        answers={},
    )


async def hear(
    engine: Engine, context: object, messages: Sequence[AnyMessage], run: Run, earlier: Run | None
) -> Run:
    """Only messages since the model last spoke are new: a host may resend the whole history."""
    engine.check_open()
    user, reply, fresh = user_of(context), last_reply(messages), spoken(since_model(messages))
    theirs = own(messages, context)
    said = [message for message in fresh if any(message is one for one in theirs)]
    run["own"] = bool(theirs) and theirs[-1] is spoken(messages)[-1]
    paused = earlier if said and run["own"] and reply and reply.tool_calls else None
    if paused and (resumed := await _answered(engine, user, paused, run["request"])):
        return resumed
    events = []
    for message in said:
        event_id = arguments.new_id("message", user, message.id or run["id"], text_of(message))
        if not earlier or event_id not in earlier["heard"]:
            now, asked = engine.services.clock(), reply if message is fresh[0] else None
            events.append(await to_thread.run_sync(_statement, event_id, now, message, asked))
        run["heard"].append(event_id)
    await engine.backlog.settle(user, WAIT_FOR_EARLIER_WORDS)
    after = reply.response_metadata.get(TURN_ID) if reply else None
    async with engine.user_lock(user, wait=0):
        run["person"] = await engine.backlog.add(user, events, after, in_chat=True)
        # The lock keeps the background reading from granting the wish first.
        run["maybe_meant"] = await _maybe_meant(user, events, engine.services)
    return run


async def _maybe_meant(user: str, events: Sequence[Evidence], services: Services) -> list[str]:
    """What to ask about, if the last message is an unclear wish to have something forgotten."""
    if not events or not OF_MEMORY.search(events[-1].quote):
        return []
    reading = await read_statement(events[-1], services.local_reader, services)
    person = await services.people.load(user)
    wish = await wish_of(person, events[-1], reading, services) if reading.forgets else None
    return [one.id for one in wish.maybe_meant] if wish else []


def _statement(
    event_id: str, now: float, message: AnyMessage, reply: AnyMessage | None
) -> Evidence:
    return arguments.message(event_id, now, text_of(message), text_of(reply) if reply else "")


async def unstored_limits(
    engine: Engine, context: object, messages: Sequence[AnyMessage]
) -> list[Limit]:
    """The hard limits in a conversation that is not remembered. They still bind within it."""
    services, limits = engine.services, list[Limit]()
    places = {id(message): place for place, message in enumerate(messages)}
    for message in [] if remembers(context) else own(messages, context)[-MESSAGES_CHECKED:]:
        reply = last_reply(messages[: places[id(message)]])
        words = _statement(arguments.new_id(None), services.clock(), message, reply)
        reading = await read_statement(words, services.local_reader, services)
        limits += [Limit(c, words, None) for c in reading.claims if c.lasting and c.stance.firm]
    return limits


async def _answered(engine: Engine, user: str, paused: Run, text: str) -> Run | None:
    """The paused run again, if a plain message has answered its question."""
    services = engine.services
    turn = await services.ledger.last_turn(user, paused["id"])
    if turn is None or turn.status != "asking":
        return None
    question = turn.asked[-1].question
    try:
        async with engine.user_lock(user, wait=0):
            if not await is_answer(text, turn, await services.people.load(user), services):
                return None
            answered, _ = await take_answer(user, turn, text, services)
            assessment = await assess(answered, await services.people.load(user), services)
            await services.save_turn(user, conclude(assessment))
    except ModelError as error:
        log.warning("A message could not be tried as an answer: %s", error)
        return None
    run = deepcopy(paused)
    run["answers"][question.id] = [question.text, text]
    return run
