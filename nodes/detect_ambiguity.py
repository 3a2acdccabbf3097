"""Decide whether to ask, and what."""

from dataclasses import replace

from langgraph.config import get_config

from penchant.beliefs.asking import best_inquiry, risky
from penchant.beliefs.forecast import Forecast, forecast
from penchant.beliefs.outlook import Outlook
from penchant.domain.options import Option
from penchant.domain.turns import Asked, Question
from penchant.language import wording
from penchant.limits.screening import Findings, Risk, risk_of, safest
from penchant.nodes.act import brief
from penchant.nodes.clarify import payload
from penchant.nodes.judge import findings_for
from penchant.nodes.retrieve import outlook_for
from penchant.nodes.state import State
from penchant.pipeline.recall import recall
from penchant.pipeline.services import Services

KNOWN_ABOVE = 0.55
"""A model's own question is dropped if the person's words or choices make an answer this likely."""


async def detect_ambiguity(state: State, services: Services) -> State:
    record = state["record"]
    if len(record.asked) >= state["max_questions"]:
        return {"question": None, "forecast": None, "why": "No question is allowed, or no more."}
    question_id = f"{record.id}/{len(record.asked) + 1}"
    decide = _about_options if record.occasion.options else _about_writing
    asked, found = await decide(question_id, state, services)
    if not asked:
        return {"question": None, "forecast": None, **found}
    record = replace(record, asked=(*record.asked, asked))
    await services.save_turn(state["user"], record, _own_thread())
    return {**found, "question": payload(asked.question), "record": record}


async def _about_options(
    question_id: str, state: State, services: Services
) -> tuple[Asked | None, State]:
    record, outlook = state["record"], state["outlook"]
    findings = await findings_for(state, services)
    if not (allowed := safest(findings)):
        return None, State(why="Every option breaks a hard limit.")
    ahead = forecast(outlook, allowed, allow_none=record.occasion.allow_none)
    found = _standing(ahead) | State(forecast=ahead, allowed=allowed)
    if asked := _confirmation(question_id, ahead, findings, record.asked):
        return asked, found | State(why="The best option may break a hard limit.")
    if record.role == "check" or (record.role == "question" and _known(outlook, ahead)):
        return None, found
    inquiry = best_inquiry(outlook, ahead, (asked.listed for asked in record.asked))
    if inquiry is None:
        return None, found
    return wording.ask(question_id, inquiry), found | State(why=wording.reason(inquiry, ahead))


async def _about_writing(
    question_id: str, state: State, services: Services
) -> tuple[Asked | None, State]:
    """The model names what it finds unclear; the beliefs say whether that is really unknown."""
    record, person, (asked_for, *answers) = state["record"], state["person"], state["wishes"]
    if not (doubt := services.assistant and await services.assistant.doubt(brief(state))):
        return None, State(why="The model finds nothing unclear.")
    options = tuple(map(Option, doubt.choices))
    occasion = replace(record.occasion, options=options)
    wishes = [replace(asked_for, occasion=occasion), *answers]
    outlook = await outlook_for(person, occasion, wishes, services)
    ahead = forecast(outlook, options, allow_none=False)
    listed = tuple(option.identity for option in options)
    if _known(outlook, ahead) or any({*listed} == {*asked.listed} for asked in record.asked):
        cited = outlook.reasons(ahead.options[0])
        recalled = await recall(person, occasion, services, cited=cited)
        return None, _standing(ahead) | State(recalled=recalled)
    question = Question(
        id=question_id, text=doubt.question, attribute=doubt.matter or None, choices=doubt.choices
    )
    asked = Asked(question=question, listed=listed, option_ids=doubt.choices)
    return asked, _standing(ahead) | State(why="The model needs it, and nothing known settles it.")


def _known(outlook: Outlook, ahead: Forecast) -> bool:
    grounds = outlook.reasons(ahead.options[0]) or any(wish.best for wish in outlook.wishes)
    return not risky(ahead) or (bool(grounds) and ahead.chances[0] > KNOWN_ABOVE)


def _standing(ahead: Forecast) -> State:
    ambiguity = round(1 - float(ahead.chances[0]), 3)
    return State(ambiguity=ambiguity, why="No question would be worth the interruption.")


def _own_thread() -> str | None:
    """The thread that will hold the pause, unless it is a host's, which is not ours to delete."""
    settings = get_config()["configurable"]
    return None if "|" in settings.get("checkpoint_ns", "") else settings.get("thread_id")


def _confirmation(
    question_id: str, ahead: Forecast, findings: Findings, earlier: tuple[Asked, ...]
) -> Asked | None:
    """A question about a hard limit that may stand against the best option."""
    option = ahead.options[0]
    if option is None or risk_of(findings[option]) is Risk.CLEAR:
        return None
    risk, limit = max(findings[option], key=lambda finding: finding.risk)
    # Where the limit plainly meant another option, this one goes ahead, marked as unchecked.
    if risk is Risk.UNKNOWN and any(risk_of(found) > risk for found in findings.values()):
        return None
    asked = wording.confirm(question_id, option, limit)
    repeated = any(
        (a.confirms, a.option_ids) == (asked.confirms, asked.option_ids) for a in earlier
    )
    return None if repeated else asked
