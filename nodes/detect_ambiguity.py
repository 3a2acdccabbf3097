"""Decide whether to ask, and what."""

from dataclasses import replace

from anyio import to_thread
from langgraph.config import get_config

from penchant.beliefs.forecast import Forecast
from penchant.domain.catalogue import Catalogue
from penchant.domain.turns import Asked, Question
from penchant.nodes.act import brief
from penchant.nodes.state import State
from penchant.pipeline.assess import assess_request
from penchant.pipeline.decide import decide, is_known, reasons, with_candidates
from penchant.pipeline.recall import recall
from penchant.pipeline.services import Services


async def detect_ambiguity(state: State, services: Services) -> State:
    record = state["record"]
    if len(record.asked) >= state["max_questions"]:
        return {"question": None, "why": "No question is allowed, or no more."}
    if record.occasion.options:
        asked, why = await to_thread.run_sync(decide, assessment := state["assessment"])
        record = with_candidates(record, assessment)
        found = State(why=why, ambiguity=_ambiguity(assessment.forecast))
    else:
        asked, found = await _about_writing(state, services)
    if not asked:
        return {"question": None, **found}
    record = replace(record, asked=(*record.asked, asked))
    await services.save_turn(state["user"], record, _own_thread())
    return {**found, "question": asked.question.as_json(), "record": record}


async def _about_writing(state: State, services: Services) -> tuple[Asked | None, State]:
    """The model names what it finds unclear; the beliefs say whether that is really unknown."""
    record, person = state["record"], state["person"]
    if not (doubt := services.assistant and await services.assistant.doubt(brief(state))):
        return None, State(why="The model finds nothing unclear.")
    occasion = replace(record.occasion, options=Catalogue(doubt.choices))
    choosing = replace(record, occasion=occasion, constraints=None)
    assessment = await assess_request(choosing, person, services)
    listed = tuple(option.identity for option in occasion.options)
    found = State(ambiguity=_ambiguity(ahead := assessment.forecast))
    if is_known(assessment) or any({*listed} == {*asked.listed} for asked in record.asked):
        cited = reasons(assessment, ahead.options[0] if ahead else None)
        recalled = await recall(person, occasion, services, cited=cited)
        return None, found | State(recalled=recalled, why="What is known settles it.")
    question = Question(
        id=record.next_question_id,
        text=doubt.question,
        attribute=doubt.matter or None,
        choices=doubt.choices,
    )
    asked = Asked(question=question, listed=listed, option_ids=doubt.choices)
    return asked, found | State(why="The model needs it, and nothing known settles it.")


def _ambiguity(ahead: Forecast | None) -> float | None:
    return round(1 - float(ahead.chances[0]), 3) if ahead else None


def _own_thread() -> str | None:
    """The thread that will hold the pause, unless it is a host's, which is not ours to delete."""
    settings = get_config()["configurable"]
    return None if "|" in settings.get("checkpoint_ns", "") else settings.get("thread_id")
