"""What flows between the nodes."""

from typing import Annotated

from langgraph.channels import UntrackedValue
from typing_extensions import TypedDict

from penchant.domain.evidence import Evidence
from penchant.domain.preferences import Learned
from penchant.domain.turns import TurnRecord
from penchant.language.memory_prompt import Recall
from penchant.pipeline.assess import Assessment
from penchant.pipeline.revise import Revision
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
    assessment: Annotated[Assessment, UntrackedValue]
    recalled: Annotated[Recall, UntrackedValue]
    """In place of an assessment, for a request with no options."""
    revision: Annotated[Revision, UntrackedValue]
    lesson: Annotated[Learned, UntrackedValue]
