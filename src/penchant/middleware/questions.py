"""Take a turn to its end, putting its questions to the person through the host's `interrupt()`."""

from collections.abc import Callable, MutableMapping
from dataclasses import replace

from langchain_core.tools import tool

from penchant.domain.turns import Asked, TurnRecord
from penchant.nodes.clarify import pause
from penchant.pipeline.answers import take_answer
from penchant.pipeline.assess import Assessment, assess_request
from penchant.pipeline.decide import conclude, with_candidates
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
    question_for: Callable[[Assessment], Asked | None],
    *,
    budget: int,
    wait: float,
) -> tuple[TurnRecord, Assessment]:
    """The finished turn. The host runs this again on each resume, and each step happens once.

    Every question not in `answers` is paused for again, as LangGraph matches answers by position.
    """
    services = engine.services
    while True:
        stored = await services.ledger.turn(user, turn.id)
        replies = {
            asked.question.id: (asked.question.text, pause(asked.question.as_json()))
            for asked in (stored.asked if stored else ())
            if asked.question.id not in answers
        }
        answers.update({question: list(reply) for question, reply in replies.items()})
        async with engine.user_lock(user, wait=wait):
            if stored and await services.ledger.turn(user, turn.id):
                # A finished turn has only a shortlist of the options.
                turn = replace(
                    stored, occasion=replace(stored.occasion, options=turn.occasion.options)
                )
                if turn.status == "asking":
                    turn, _ = await take_answer(
                        user, turn, answers[turn.asked[-1].question.id][1], services
                    )
            assessment = await assess_request(turn, await services.people.load(user), services)
            turn = assessment.record
            may_ask = turn.status == "asking" and len(turn.asked) < budget
            if not (asked := question_for(assessment) if may_ask else None):
                await services.save_turn(user, done := conclude(assessment))
                return done, assessment
            turn = replace(with_candidates(turn, assessment), asked=(*turn.asked, asked))
            await services.save_turn(user, turn)
