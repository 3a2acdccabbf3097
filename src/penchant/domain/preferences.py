"""What is believed of a person, as callers see it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from penchant.domain.evidence import Source, Stance


@dataclass(frozen=True, kw_only=True)
class Preference:
    id: str
    text: str
    value: str
    stance: Stance
    attribute: str | None
    kind: str | None
    scope: str | None
    """The request or situation that it was learned for; None if it holds everywhere."""
    confidence: float
    evidence: tuple[str, ...]
    """The person's own words or acts, oldest first."""
    evidence_ids: tuple[str, ...]
    about: str | None = None
    """Whose it is, such as "son", if not their own."""
    until: datetime | None = None
    """When it ends, if they said."""


@dataclass(frozen=True, kw_only=True)
class Learned:
    """What one thing that a person said or did changed. False if it taught nothing."""

    quote: str
    at: datetime
    source: Source
    new: tuple[Preference, ...] = ()
    """It includes any fact or instruction whose text now notes a change to a part of it."""
    confirmed: tuple[Preference, ...] = ()
    replaced: tuple[Preference, ...] = ()
    forgotten: int = 0
    """How many preferences the words had erased."""
    maybe_meant: tuple[Preference, ...] = ()
    """What a wish to forget may be about, if it was too unclear to erase anything."""
    reason: str | None = None
    """Why no preference came of it."""

    @property
    def effect(self) -> Literal["changed", "new", "confirmed", "nothing"]:
        if self.replaced or self.forgotten:
            return "changed"
        return "new" if self.new else "confirmed" if self.confirmed else "nothing"

    def __bool__(self) -> bool:
        return self.effect != "nothing"
