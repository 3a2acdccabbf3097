"""Take a turn to its end, putting its questions to the person through the host's `interrupt()`."""

from collections.abc import MutableMapping
from dataclasses import replace

from langchain_core.tools import tool

from penchant.domain.turns import TurnRecord
from penchant.nodes.clarify import pause, payload
from penchant.runtime.engine import Engine


@tool(response_format="content_and_artifact")
def ask_preference(question: str, choices: list[str]) -> tuple[str, dict[str, object]]:
    """Find out which of two to four choices the person prefers, when that would change what you
    do and you do not know it. Each choice is a few words that make sense alone. Not for facts."""
    # The middleware asks once this has returned: a pause in here would leave the call open.
    return "Looked up.", {"question": question, "choices": choices}


async def carry_through(
    engine: Engine,
    user: str,
    turn: TurnRecord,
    answers: MutableMapping[str, list[str]],
    *,
    budget: int,
    wait: float,
    wording: str | None = None,
) -> TurnRecord:
    """The host runs this again on each resume. The turn's id makes each step happen once.

    Every question not in `answers` is paused for again, as LangGraph matches answers by position.
    """
    runner = engine.runner
    async with engine.user_lock(user, wait=wait):
        if not await engine.services.ledger.turn(user, turn.id):
            await runner.request(user, turn, budget)
    while True:
        stored = await runner.record(user, turn.id)
        asked = next((one for one in stored.asked if one.question.id not in answers), None)
        if asked is None:
            return stored
        question = asked.question
        if wording and not asked.confirms:
            question = replace(question, text=wording)
        text = pause(payload(question))
        answers[question.id] = [question.text, text]
        async with engine.user_lock(user, wait=0):
            await runner.answer(user, turn.id, text, question.id)
