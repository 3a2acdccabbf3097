"""The truth: each person's evidence, turns and unread words. What a back end must do."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol

from penchant.domain.evidence import Evidence, Unread
from penchant.domain.turns import TurnRecord
from penchant.stores.feed import OutEvent

LOCK_SECONDS = 600
BUSY = "Another call for this person has not ended. Try again."
UNLOCKED = "This worker lost its lock on the person, and wrote nothing. Try again."


class Changes(NamedTuple):
    key: str | None
    """A random name for the person, replaced whenever any of their evidence is erased."""
    version: int
    evidence: list[Evidence]
    unread: list[Unread]
    whole: bool
    """The evidence is all that there is, and what the caller had is void."""


class Ledger(Protocol):
    """A write for a person is refused unless this process holds their lock.

    `events` go to the feed if, and only if, the write that they come with succeeds.
    """

    def lock(self, user: str) -> AbstractAsyncContextManager[None]:
        """One call at a time for a person, across processes. It does not outlive its holder."""

    async def key(self, user: str) -> str | None: ...

    async def changes(self, user: str, key: str | None = None, version: int = 0) -> Changes:
        """The evidence after `version`, or all of it if `key` and `version` no longer hold."""

    def is_current(self, user: str, key: str | None, version: int) -> bool:
        """Whether nothing has changed since `version`, and no words are unread. It blocks."""

    async def add(
        self,
        user: str,
        evidence: Sequence[Evidence] = (),
        turns: Sequence[TurnRecord] = (),
        unread: Sequence[Unread] = (),
        events: Sequence[OutEvent] = (),
        marks: Collection[str] = (),
    ) -> str:
        """Add whichever of these the ledger does not have yet, all or none. Returns their key."""

    async def marked(self, user: str, ids: Collection[str]) -> set[str]:
        """Those of these `marks` that were added. They note work done, and outlast a `rewrite`."""

    async def unmark(self, user: str, mark: str | None = None) -> None:
        """Drop one mark, or all of them."""

    async def bodies(self, user: str) -> tuple[list[str], list[str], list[str]]:
        """The evidence, the turns and the unread words as they are stored, damaged or not."""

    async def briefs(self, user: str, ids: Collection[str]) -> dict[str, str]:
        """Texts that can be made again, such as parts of prompts. Every `rewrite` erases them."""

    async def save_briefs(
        self, user: str, briefs: Mapping[str, str], expires: float | None
    ) -> None:
        """The person must have a key."""

    async def rewrite(
        self,
        user: str,
        evidence: Sequence[Evidence] = (),
        turns: Sequence[TurnRecord] = (),
        unread: Sequence[Unread] = (),
        marks: Collection[str] = (),
    ) -> None:
        """Erase all that is held of a person, except what is passed back in."""

    async def scrub(self) -> None:
        """Clear what has been erased from the store's files, as far as it allows."""

    async def save_turn(
        self,
        user: str,
        turn: TurnRecord,
        thread: str | None = None,
        events: Sequence[OutEvent] = (),
    ) -> None:
        """`thread` names the checkpoint that is about to be written for a paused turn."""

    async def turn(self, user: str, turn_id: str) -> TurnRecord | None: ...

    async def last_turn(self, user: str, conversation: str | None) -> TurnRecord | None: ...

    async def turns(self, user: str) -> list[TurnRecord]: ...

    async def expire_turns(self, now: float) -> None:
        """Delete everyone's turns and briefs whose time is up."""

    async def unread(self, user: str) -> list[Unread]:
        """The words that wait to be read, oldest first."""

    async def people_with_unread(self) -> list[str]: ...

    async def mark_read(self, user: str, ids: Sequence[str]) -> None: ...

    async def threads(self, *, of: str = "", before: float = 0.0) -> list[str]:
        """The checkpoint threads of one person, or those that were paused before a time."""

    async def drop_thread(self, thread: str) -> None: ...

    async def vote(self, user: str, add: Collection[str], remove: Collection[str]) -> None:
        """Count the person, or no longer, among those who hold these preferences."""

    async def tally(self, user: str, ids: Collection[str]) -> dict[str, int]:
        """How many people other than `user` hold each preference."""

    # An index calls these from its own thread.

    def living(self, keys: Collection[str]) -> set[str]:
        """Those of `keys` that someone still has."""

    def orphans(self, add: Collection[str] = (), remove: Collection[str] = ()) -> set[str]:
        """The erased keys whose vectors may still be on the Chroma server."""

    def close(self) -> None: ...
