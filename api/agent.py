"""The public face of the agent."""

import os
import weakref
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, Self

from anyio import to_thread
from filelock import FileLock
from langchain_core.embeddings import Embeddings
from langgraph.checkpoint.base import BaseCheckpointSaver
from platformdirs import user_data_path

from penchant import arguments, records
from penchant.beliefs.checks import MAX_ID, checked_text
from penchant.beliefs.errors import StoreError
from penchant.beliefs.evidence import Evidence, Occasion, Stance
from penchant.beliefs.learning import Learned
from penchant.beliefs.options import Option, Scalar, checked_options
from penchant.beliefs.preferences import Preference
from penchant.beliefs.turns import Turn, TurnRecord
from penchant.bridge import Bridge, blocking
from penchant.conversation import Reply, intent_of
from penchant.language import kinds
from penchant.language.embedder import Embedder
from penchant.language.local_reader import LocalReader
from penchant.nodes.state import Services
from penchant.runner import Runner, view
from penchant.stores.checkpoints import Checkpoints
from penchant.stores.database import store_errors
from penchant.stores.formats import parse_export
from penchant.stores.ledger import Ledger
from penchant.stores.people import People
from penchant.stores.vectors import VectorIndex


class Penchant:
    """An agent that learns what each person likes. Every method has an async twin, `a`-prefixed.

    Args:
        home: The folder for all that is stored; else `PENCHANT_HOME`, else the platform's data
            folder. Several processes can share one.
        namespace: Keeps apart the people of different apps; else `PENCHANT_NAMESPACE`.
        embeddings: Any LangChain embeddings, in place of the local all-MiniLM-L6-v2.
        checkpointer: Any async LangGraph checkpointer for paused turns, in place of SQLite.
    """

    def __init__(
        self,
        *,
        home: str | os.PathLike[str] | None = None,
        namespace: str | None = None,
        embeddings: Embeddings | None = None,
        checkpointer: BaseCheckpointSaver[Any] | None = None,
    ) -> None:
        home = home or os.environ.get("PENCHANT_HOME") or user_data_path("penchant")
        namespace = namespace or os.environ.get("PENCHANT_NAMESPACE") or "default"
        self.home = Path(home).expanduser().resolve()
        self.namespace = checked_text(namespace, "namespace", MAX_ID)
        embedder, self._bridge = Embedder(embeddings), Bridge()
        with store_errors(), ExitStack() as opened:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.home / "locks" / "setup"):
                ledger = Ledger(self.home, self.namespace)
                opened.callback(ledger.close)
                if checkpointer is None:
                    checkpointer = Checkpoints(self.home)
                    opened.callback(checkpointer.close)
            index = VectorIndex(self.home, ledger, lambda: embedder.fingerprint)
            opened.callback(index.close)
            opened.callback(self._bridge.close)
            self._close = weakref.finalize(self, opened.pop_all().close)
        people = People(ledger, index, embedder)
        self._services = Services(
            ledger=ledger, people=people, reader=LocalReader(), embedder=embedder
        )
        self._runner = Runner(self._services, checkpointer)
        self.graph = self._runner.graph

    async def arequest(
        self,
        user: str,
        text: str,
        *,
        options: Iterable[Option | str] | None = None,
        allow_none: bool = False,
        max_questions: int = 1,
        context: Mapping[str, object] | str | None = None,
        event_id: str | None = None,
    ) -> Turn:
        """Choose among `options` for `user`, or ask first if a question is worth it.

        Args:
            allow_none: Whether "none of these" can be the right choice.
            context: Known facts, such as the place or the recipient, that tastes may depend on.
            event_id: The same id twice is one request, and returns the same turn.
        """
        occasion = arguments.occasion(text, options, context, allow_none=allow_none)
        budget = arguments.checked_budget(max_questions)
        async with self._attending(user):
            return await self._request(user, occasion, budget, event_id=event_id)

    async def aanswer(
        self, user: str, turn_id: str, text: str, *, question_id: str | None = None
    ) -> Turn:
        """Answer a turn's question in free text. A repeat returns the stored result."""
        async with self._attending(user):
            return await self._runner.answer(
                user, turn_id, checked_text(text, "answer"), question_id
            )

    async def afeedback(
        self,
        user: str,
        turn_id: str,
        text: str | None = None,
        *,
        accepted: bool | None = None,
        preferred: Option | str | None = None,
        edited: str | None = None,
        event_id: str | None = None,
    ) -> Learned:
        """React to a finished turn: in words, with a thumb, or with the id of the option wanted.

        Later feedback of the same form on a turn replaces the earlier.
        """
        async with self._attending(user):
            record = await self._runner.record(user, turn_id)
            stamp = arguments.new_id(event_id, user), self._services.clock()
            event = arguments.feedback(*stamp, record, text, accepted, preferred, edited)
            return await self._runner.learn(user, event)

    async def aobserve(self, user: str, text: str, *, event_id: str | None = None) -> Learned:
        """Learn from something that the person said outside a turn, or say why not."""
        async with self._attending(user):
            return await self._observe(user, checked_text(text, "statement"), event_id)

    async def asay(
        self,
        user: str,
        text: str,
        *,
        conversation: str | None = None,
        options: Iterable[Option | str] | None = None,
    ) -> Reply:
        """Take a chat message as the answer, feedback, statement or request that it is."""
        checked_text(text, "message")
        conversation = arguments.optional_id(conversation, "conversation id")
        in_view = () if options is None else checked_options(options)
        async with self._attending(user):
            last = await self._services.ledger.last_turn(user, conversation)
            intent = await intent_of(self._runner, user, text, last, in_view)
            if last and intent == "answer":
                return Reply(
                    intent=intent, turn=await self._runner.answer(user, last.id, text, None)
                )
            if last and intent == "feedback":
                stamp = arguments.new_id(None), self._services.clock()
                event = arguments.feedback(*stamp, last, text, None, None, None)
                return Reply(intent=intent, learned=await self._runner.learn(user, event))
            if intent == "request" and await kinds.asked_for(
                text, in_view, self._services.embedder
            ):
                occasion = Occasion(request=text, options=in_view)
                turn = await self._request(user, occasion, 1, conversation=conversation)
                return Reply(intent=intent, turn=turn)
            return Reply(intent=intent, learned=await self._observe(user, text, None))

    async def aset_preference(
        self,
        user: str,
        value: Scalar,
        *,
        stance: Stance | str,
        attribute: str | None = None,
        kind: str | None = None,
    ) -> Learned:
        """Record a preference exactly as given, with no reader in the way."""
        async with self._attending(user):
            event = arguments.setting(self._services.clock(), value, stance, attribute, kind)
            return await self._runner.learn(user, event)

    async def apreferences(self, user: str) -> list[Preference]:
        """What is believed of the person now, hard limits first."""
        async with self._attending(user):
            return await records.current_preferences(self._services, user)

    async def ahistory(self, user: str) -> list[Learned]:
        """Each piece of evidence, oldest first, with what it added, confirmed or replaced."""
        async with self._attending(user):
            return await records.history(self._services, user)

    async def aturn(self, user: str, turn_id: str) -> Turn:
        """A past or paused turn."""
        async with self._attending(user):
            return await self._view(user, await self._runner.record(user, turn_id))

    async def aexport(self, user: str) -> dict[str, Any]:
        """All that is held of the person, ready for `json.dump`."""
        async with self._attending(user):
            return await records.export(self._services, user)

    async def arestore(self, data: Mapping[str, Any]) -> str:
        """Add an export to whatever is held of its person, and return their id."""
        export = parse_export(data)
        async with self._attending(export.user):
            await self._services.ledger.add(export.user, export.evidence, export.turns)
        return export.user

    async def aforget(self, user: str, preference_id: str | None = None) -> None:
        """Erase the person, or one of their preferences, from the files in `home`."""
        async with self._attending(user):
            await records.forget(self._runner, user, preference_id)

    request = blocking(arequest)
    answer = blocking(aanswer)
    feedback = blocking(afeedback)
    observe = blocking(aobserve)
    say = blocking(asay)
    set_preference = blocking(aset_preference)
    preferences = blocking(apreferences)
    history = blocking(ahistory)
    turn = blocking(aturn)
    export = blocking(aexport)
    restore = blocking(arestore)
    forget = blocking(aforget)

    def close(self) -> None:
        """Save the vector index and release the files. The ledger is safe without it."""
        self._close()

    async def aclose(self) -> None:
        await to_thread.run_sync(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    @asynccontextmanager
    async def _attending(self, user: str) -> AsyncIterator[None]:
        if not self._close.alive:
            raise StoreError("This Penchant is closed. Make a new one.")
        async with self._services.ledger.lock(checked_text(user, "user id", MAX_ID)):
            yield

    async def _request(
        self,
        user: str,
        occasion: Occasion,
        max_questions: int,
        *,
        event_id: str | None = None,
        conversation: str | None = None,
    ) -> Turn:
        turn_id = arguments.new_id(event_id, self.namespace, user)
        if event_id and (earlier := await self._services.ledger.turn(user, turn_id)):
            return await self._view(user, earlier)
        now = self._services.clock()
        record = TurnRecord(
            id=turn_id, at=now, occasion=occasion, status="asking", conversation=conversation
        )
        return await self._runner.request(user, record, max_questions)

    async def _observe(self, user: str, text: str, event_id: str | None) -> Learned:
        now = self._services.clock()
        event = Evidence(id=arguments.new_id(event_id, user), at=now, source="statement", text=text)
        return await self._runner.learn(user, event)

    async def _view(self, user: str, record: TurnRecord) -> Turn:
        return view(record, (await self._services.people.load(user)).memory)
