"""Decide whether to ask, and what."""

from dataclasses import asdict, replace

from langgraph.config import get_config

from penchant.beliefs.asking import best_inquiry
from penchant.beliefs.forecast import Forecast, forecast
from penchant.beliefs.turns import Asked
from penchant.language import wording
from penchant.language.screening import Findings, Risk, risk_of, safest
from penchant.nodes.judge import findings_for
from penchant.nodes.state import Services, State


async def detect_ambiguity(state: State, services: Services) -> State:
    record, outlook = state["record"], state["outlook"]
    if len(record.asked) >= state["max_questions"]:
        return {"question": None, "forecast": None}
    findings = await findings_for(state, services)
    allowed = safest(findings)
    if not allowed:
        return {"question": None, "forecast": None}
    ahead = forecast(outlook, allowed, allow_none=record.occasion.allow_none)
    question_id = f"{record.id}/{len(record.asked) + 1}"
    asked = _confirmation(question_id, ahead, findings, record.asked)
    if not asked and (inquiry := best_inquiry(outlook, ahead, (a.listed for a in record.asked))):
        asked = wording.ask(question_id, inquiry)
    if not asked:
        return {"question": None, "forecast": ahead, "allowed": allowed}
    record = replace(record, asked=(*record.asked, asked))
    await services.ledger.save_turn(
        state["user"], record, get_config()["configurable"].get("thread_id")
    )
    question = asdict(asked.question) | {"choices": list(asked.question.choices)}
    return {"question": question, "record": record}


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
