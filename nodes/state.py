"""What flows between the nodes."""

from collections.abc import Sequence
from typing import Annotated

from langgraph.channels import UntrackedValue
from typing_extensions import TypedDict

from penchant.beliefs.forecast import Forecast
from penchant.beliefs.learning import Learned
from penchant.beliefs.outlook import Outlook
from penchant.domain.drafts import Draft
from penchant.domain.evidence import Evidence
from penchant.domain.options import Option
from penchant.domain.turns import TurnRecord
from penchant.language.memory_prompt import Recall
from penchant.stores.people import Person


class State(TypedDict, total=False):
    """Only the first few are checkpointed; a resumed turn finds the rest in the ledger."""

    user: str
    turn_id: str
    max_questions: int
    question: dict[str, object] | None
    ambiguity: float | None
    """The chance that acting now, with no question, would be wrong."""
    why: str
    """Why it asks this question, or none."""

    record: Annotated[TurnRecord, UntrackedValue]
    """The turn so far. With a new one, the graph makes a request."""
    event: Annotated[Evidence, UntrackedValue]
    """Words or an act, not yet read. With one, the graph only learns."""
    answer: Annotated[str, UntrackedValue]
    person: Annotated[Person, UntrackedValue]
    wishes: Annotated[list[Evidence], UntrackedValue]
    """The request as read, then this turn's answers."""
    outlook: Annotated[Outlook, UntrackedValue]
    allowed: Annotated[Sequence[Option], UntrackedValue]
    """The options that no hard limit has yet been found to stand against."""
    forecast: Annotated[Forecast | None, UntrackedValue]
    recalled: Annotated[Recall, UntrackedValue]
    """In place of an outlook, for a request with no options."""
    drafts: Annotated[list[Draft], UntrackedValue]
    """Those that the judge sent back."""
    lesson: Annotated[Learned, UntrackedValue]
