"""What a reader must do. Nodes know readers only through this protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from penchant.domain.evidence import Claim


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What a text says, before it is tied to any option."""

    text: str
    claims: tuple[Claim, ...] = ()
    told: tuple[Claim, ...] = ()
    """Facts, instructions and other people's tastes, which take no side on what is in view."""
    forgets: tuple[str, ...] = ()
    """Their words for each thing that they ask to have erased."""
    own: str | None = None
    """The person's own part of the text, if some of it is not theirs."""
    request: bool = False
    agrees: bool | None = None
    indifferent: bool = False
    wants_none: bool = False
    one_off: bool = False
    change: bool = False
    unreadable: bool = False
    """Some of it is in a language that the reader does not know."""

    @property
    def own_words(self) -> str:
        return self.text if self.own is None else self.own


def is_told(claim: Claim) -> bool:
    """Whether it belongs in `Reading.told`."""
    return claim.stance.verbatim or bool(claim.about and claim.lasting and not claim.stance.firm)


@dataclass(frozen=True)
class Judgement:
    """The chance of each stance that a text takes to an option; the rest is silence."""

    favourite: float
    liked: float
    fine: float
    disliked: float
    at_risk: float
    """The text sets a hard limit, and the option's name does not tell whether it is broken."""

    @property
    def favoured(self) -> float:
        return self.favourite + self.liked + self.fine


class Replacement(NamedTuple):
    """What a later message does to a remembered sentence."""

    chance: float
    """That it replaces, ends or erases something in the sentence."""
    in_part: bool = False
    """If it does, the sentence also says something else, which still holds."""


class Judge(Protocol):
    async def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """For each (quote, option): what the quote implies for an option that it may not name."""
        ...

    def clear(self) -> None:
        """Drop any cached text."""
        ...


class Reader(Judge, Protocol):
    @property
    def knows_the_world(self) -> bool:
        """Whether to ask it about options that look unrelated, and to trust its silence."""
        ...

    async def read(self, text: str, names: Sequence[str] = (), asked: str = "") -> Reading:
        """`names` are those in view, which the text may mention. `asked` is what it answers."""
        ...

    async def prepare(self, messages: Sequence[tuple[str, str]]) -> None:
        """Do at once, where that is quicker, the work of reading each (text, asked)."""
        ...

    async def replaces(self, pairs: Sequence[tuple[str, str]]) -> list[Replacement]:
        """For each (sentence, later message): whether it replaces that, and whether wholly."""
        ...

    async def erases(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (sentence, later message): the chance that it asks to have that forgotten."""
        ...

    async def weigh_hint(self, text: str, wishes: Sequence[str]) -> list[float]:
        """For each wish, the log of how much likelier it makes the text; or else nothing."""
        ...
