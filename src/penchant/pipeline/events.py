"""The events that tell subscribers what the agent asked, did and learned."""

from datetime import UTC, datetime

from penchant.domain.evidence import Evidence
from penchant.domain.preferences import Learned, Preference
from penchant.domain.turns import TurnRecord
from penchant.stores.feed import OutEvent

EVENT_VERSION = 1


def of_turn(user: str, turn: TurnRecord, now: float) -> list[OutEvent]:
    if turn.status == "asking":
        question = turn.asked[-1].question
        facts = {"turn_id": turn.id, "question": question.as_json()}
        return [_event("question_asked", question.id, user, now) | facts]
    outcome = {"turn_id": turn.id, "status": turn.status, "choice": turn.choice}
    return [_event("action_taken", turn.id, user, now) | outcome | {"confidence": turn.confidence}]


def of_lesson(user: str, evidence: Evidence, learned: Learned) -> list[OutEvent]:
    if not learned.new and not learned.replaced:
        return []
    sort = "preference_changed" if learned.replaced else "preference_learned"
    facts = {"new": [*map(_brief, learned.new)], "replaced": [*map(_brief, learned.replaced)]}
    return [_event(sort, evidence.id, user, evidence.at) | facts]


def _event(sort: str, cause: str, user: str, at: float) -> OutEvent:
    when = datetime.fromtimestamp(at, UTC).isoformat()
    return {
        "version": EVENT_VERSION,
        "id": f"{cause}/{sort}",
        "type": sort,
        "user": user,
        "at": when,
    }


def _brief(preference: Preference) -> dict[str, object]:
    fields = "id", "text", "value", "attribute", "kind", "scope", "confidence"
    return {name: getattr(preference, name) for name in fields} | {"stance": str(preference.stance)}
