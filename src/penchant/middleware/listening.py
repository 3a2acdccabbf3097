"""Start a run: store what the person has just said, to be read in the background."""

import logging
from collections.abc import Sequence
from copy import deepcopy

from langchain_core.messages import AnyMessage

from penchant.domain.checks import MAX_TEXT
from penchant.errors import ModelError
from penchant.middleware.run import TURN_ID, Run, last_reply, results_in, since_model, spoken
from penchant.pipeline.answers import is_answer, take_answer
from penchant.pipeline.assess import assess
from penchant.pipeline.decide import conclude
from penchant.runtime import arguments
from penchant.runtime.engine import Engine

WAIT_FOR_EARLIER_WORDS = 1.0
"""Words that take longer to read go into the prompt as they are."""

log = logging.getLogger("penchant")


def new_run(messages: Sequence[AnyMessage]) -> Run:
    said = spoken(messages)
    return Run(
        id=arguments.new_id(None),
        request=said[-1].text.strip()[:MAX_TEXT] if said else "(no words)",
        person=None,
        heard=[],
        notes={one.tool_call_id: "" for one in results_in(since_model(messages))},
        cited=[],
        answers={},
    )


async def hear(
    engine: Engine, user: str, messages: Sequence[AnyMessage], run: Run, earlier: Run | None
) -> Run:
    """Only messages since the model last spoke are new: a host may resend the whole history."""
    engine.check_open()
    said, reply = spoken(since_model(messages)), last_reply(messages)
    paused = earlier if said and reply and reply.tool_calls else None
    if paused and (resumed := await _answered(engine, user, paused, run["request"])):
        return resumed
    events = []
    for message in said:
        event_id = arguments.new_id("message", user, message.id or run["id"], message.text)
        if len(message.text) > MAX_TEXT:
            log.warning("A message of over %d characters is not read for tastes.", MAX_TEXT)
        elif not earlier or event_id not in earlier["heard"]:
            events.append(arguments.statement(event_id, engine.services.clock(), str(message.text)))
        run["heard"].append(event_id)
    await engine.backlog.settle(user, WAIT_FOR_EARLIER_WORDS)
    after = reply.response_metadata.get(TURN_ID) if reply else None
    run["person"] = await engine.backlog.add(user, events, after)
    return run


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
