"""What flows between the nodes, and the services that they use."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, TypedDict

from langgraph.channels import UntrackedValue

from penchant.beliefs.evidence import Evidence
from penchant.beliefs.forecast import Forecast
from penchant.beliefs.learning import Learned
from penchant.beliefs.options import Option
from penchant.beliefs.outlook import Outlook
from penchant.beliefs.turns import TurnRecord
from penchant.language.embedder import Embedder
from penchant.language.reader import Reader
from penchant.stores.ledger import Ledger
from penchant.stores.people import People, Person


@dataclass(frozen=True, kw_only=True)
class Services:
    ledger: Ledger
    people: People
    reader: Reader
    embedder: Embedder

    def clock(self) -> float:
        return time.time()


class State(TypedDict, total=False):
    """Only the first four are checkpointed; a resumed turn finds the rest in the ledger."""

    user: str
    turn_id: str
    max_questions: int
    question: dict[str, object] | None

    record: Annotated[TurnRecord, UntrackedValue]
    """The turn so far. With a new one, the graph makes a request."""
    event: Annotated[Evidence, UntrackedValue]
    """Words or an act, not yet read. With one, the graph only learns."""
    answer: Annotated[str, UntrackedValue]
    person: Annotated[Person, UntrackedValue]
    outlook: Annotated[Outlook, UntrackedValue]
    allowed: Annotated[Sequence[Option], UntrackedValue]
    """The options that no hard limit has yet been found to stand against."""
    forecast: Annotated[Forecast | None, UntrackedValue]
    learned: Annotated[Learned, UntrackedValue]
