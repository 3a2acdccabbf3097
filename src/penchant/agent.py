"""The public face of the agent."""

import os
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any, Self

from anyio import to_thread
from langchain_core.embeddings import Embeddings
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph.state import CompiledStateGraph

from penchant.domain.turns import Turn
from penchant.language.chat import OnToken
from penchant.language.memory_prompt import Recall
from penchant.language.readers.base import Reader
from penchant.pipeline import rank as ranking
from penchant.pipeline import recall as recalling
from penchant.pipeline.assess import assess_request
from penchant.pipeline.rank import Ranked
from penchant.runtime import arguments, events
from penchant.runtime import conversation as chat
from penchant.runtime.arguments import Context, Options
from penchant.runtime.bridge import blocking, blocking_iterator
from penchant.runtime.conversation import Reply
from penchant.runtime.engine import Engine
from penchant.runtime.events import Event
from penchant.runtime.records import Records
from penchant.runtime.settings import Model, Settings
from penchant.runtime.streaming import tokens_then_turn
from penchant.runtime.styles import Styles
from penchant.runtime.subgraph import plain_graph
from penchant.runtime.subscription import Subscription
from penchant.runtime.teaching import Teaching


class Penchant(Teaching, Records, Styles):
    """An agent that learns what each person likes. Every method has an async twin, `a`-prefixed.

    Args:
        home: The folder for all that is stored; else `PENCHANT_HOME`, else the platform's data
            folder. Several processes can share one.
        namespace: Keeps apart the people of different apps; else `PENCHANT_NAMESPACE`.
        model: A name ("openai:gpt-4.1-mini"), an OpenAI-compatible base URL or any LangChain chat
            model; else `PENCHANT_MODEL`. It writes, judges and reads, unless the role has its own.
        embeddings: Any LangChain embeddings, in place of the local all-MiniLM-L6-v2.
        redis_url: Keeps everything in this Redis, in place of `home`; else `PENCHANT_REDIS_URL`.
        accept_redis_risk: Use a Redis whose settings can lose writes, which is otherwise refused.
        chroma_url: Keeps the vector index on this Chroma server; else `PENCHANT_CHROMA_URL`.
        checkpointer: Any async LangGraph checkpointer for paused turns, in place of our own.
        pooling: Start new people from what five or more others agree on; else `PENCHANT_POOLING`.
        use_adapters: A person's trained adapter writes for them, though there is a chat model.
        foods: Your own dishes or ingredients, each with the foods that it contains.
        local_reader: In place of the built-in reader; see `penchant.testing`.
        environment: Where to look up `PENCHANT_*` variables. `{}` ignores them all.
    """

    def __init__(
        self,
        *,
        home: str | os.PathLike[str] | None = None,
        namespace: str | None = None,
        model: Model = None,
        assistant_model: Model = None,
        judge_model: Model = None,
        reader_model: Model = None,
        embeddings: Embeddings | None = None,
        redis_url: str | None = None,
        accept_redis_risk: bool | None = None,
        chroma_url: str | None = None,
        checkpointer: BaseCheckpointSaver[Any] | None = None,
        pooling: bool | None = None,
        use_adapters: bool | None = None,
        foods: Mapping[str, Iterable[str]] | None = None,
        local_reader: Reader | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        settings = Settings.resolve(
            environment,
            home=home,
            namespace=namespace,
            redis_url=redis_url,
            accept_redis_risk=accept_redis_risk,
            chroma_url=chroma_url,
            model=model,
            assistant_model=assistant_model,
            judge_model=judge_model,
            reader_model=reader_model,
            pooling=pooling,
            use_adapters=use_adapters,
            foods=foods,
        )
        self.home, self.namespace = settings.home, settings.namespace
        super().__init__(Engine(settings, embeddings, checkpointer, local_reader))

    @cached_property
    def graph(self) -> CompiledStateGraph[Any, Any, Any, Any]:
        """The loop as a compiled graph with plain input, to invoke or to add as a subgraph."""
        return plain_graph(self._engine)

    async def arequest(
        self,
        user: str,
        text: str,
        *,
        options: Options | None = None,
        allow_none: bool = False,
        max_questions: int = 1,
        context: Context = None,
        material: str | None = None,
        event_id: str | None = None,
        on_token: OnToken | None = None,
    ) -> Turn:
        """Choose among `options`, or with none have the chat model write; ask first if worth it.

        Args:
            allow_none: Whether "none of these" can be the right choice.
            context: Known facts, such as the place or the recipient, that tastes may depend on.
            material: Text to work on, such as a mail to answer. It is never evidence.
            event_id: The same id twice is one request, and returns the same turn.
            on_token: Called, from another thread, with the text as it is written.
        """
        in_view = None if options is None else await arguments.catalogue(options)
        occasion = arguments.occasion(text, in_view, context, allow_none=allow_none)
        budget = arguments.checked_budget(max_questions)
        turn_id = arguments.new_id(event_id, self.namespace, user)
        async with self._user_lock(user):
            earlier = await self._services.ledger.turn(user, turn_id) if event_id else None
            # A call that failed half way may have left a question that cannot be answered.
            lost = (
                earlier and earlier.status == "asking" and await self._runner.expired(user, earlier)
            )
            if earlier and not lost:
                return await self._runner.shown(user, earlier)
            record = arguments.turn(self._services, turn_id, occasion, material)
            return await self._runner.request(user, record, budget, on_token)

    async def aanswer(
        self,
        user: str,
        turn_id: str,
        text: str,
        *,
        question_id: str | None = None,
        on_token: OnToken | None = None,
    ) -> Turn:
        """Answer a turn's question in free text. A repeat returns the stored result."""
        text = arguments.words(text, "answer")
        async with self._user_lock(user, wait=0):
            return await self._runner.answer(user, turn_id, text, question_id, on_token)

    def astream(self, /, user: str, text: str, **options: Any) -> AsyncGenerator[str | Turn, None]:
        """`request`, as the pieces of the text while it is written, and then the `Turn`."""
        return tokens_then_turn(partial(self.arequest, user, text, **options))

    def astream_answer(
        self, /, user: str, turn_id: str, text: str, **options: Any
    ) -> AsyncGenerator[str | Turn, None]:
        """`answer`, in the same way."""
        return tokens_then_turn(partial(self.aanswer, user, turn_id, text, **options))

    async def asay(
        self,
        user: str,
        text: str,
        *,
        conversation: str | None = None,
        options: Options | None = None,
    ) -> Reply:
        """Take a chat message as the request, follow-up, answer, feedback or statement it is."""
        text = arguments.words(text, "message")
        conversation = arguments.optional_id(conversation, "conversation id")
        in_view = None if options is None else await arguments.catalogue(options)
        async with self._user_lock(user):
            return await chat.say(self._runner, user, text, conversation, in_view)

    async def arecall(
        self, user: str, text: str, *, k: int = recalling.RECALLED, context: Context = None
    ) -> Recall:
        """Every hard limit, their instructions, at most `k` facts and tastes, and the rubric."""
        at_once, in_full = self._recalling(user, text, k, context)
        found = await to_thread.run_sync(at_once)
        return await in_full() if found is None else found

    def recall(
        self, user: str, text: str, *, k: int = recalling.RECALLED, context: Context = None
    ) -> Recall:
        """The blocking twin. Most recalls take less time than crossing to the event loop would."""
        at_once, in_full = self._recalling(user, text, k, context)
        return self._bridge.call(in_full) if (found := at_once()) is None else found

    def _recalling(
        self, user: str, text: str, k: int, context: Context
    ) -> tuple[Callable[[], Recall | None], Callable[[], Awaitable[Recall]]]:
        self._engine.admit(user)
        k = arguments.checked_count(k)
        occasion = arguments.occasion(text, None, context, allow_none=False)

        async def in_full() -> Recall:
            async with self._user_lock(user):
                person = await self._services.people.load(user)
                return await recalling.recall(person, occasion, self._services, most=k)

        return partial(recalling.recall_at_once, user, occasion, k, self._services), in_full

    async def arank(
        self,
        user: str,
        text: str,
        options: Options,
        *,
        k: int | None = None,
        context: Context = None,
    ) -> list[Ranked]:
        """The best `k` options in order, with reasons. It stores nothing, and calls no LLM."""
        in_view = await arguments.catalogue(options)
        occasion = arguments.occasion(text, in_view, context, allow_none=False)
        services = self._services.without_chat_models()
        k = None if k is None else arguments.checked_count(k)
        async with self._user_lock(user):
            person = await services.people.load(user)
            assessment = await assess_request(
                arguments.turn(services, "", occasion), person, services
            )
            return await ranking.rank(assessment, services, k)

    async def apublish(self, event: Event | Mapping[str, Any]) -> str:
        """Queue a statement or feedback, to be read in the background. Returns the event's id."""
        return await events.publish(self._engine, event)

    def subscribe(
        self, user: str | None = None, *, after: str | None = None, timeout: float | None = None
    ) -> Subscription:
        """The events from now on, or `after` a cursor, until `timeout` seconds pass with none."""
        self._engine.check_open()
        return Subscription(self._engine.feed, self._engine.is_open, user, after, timeout)

    async def aflush(self) -> None:
        """Apply all events and read all words that are waiting. Raises if some cannot be read."""
        await events.flush(self._engine)

    async def awork(self, *, reclaim_after: float = 30) -> None:
        """Apply events as they come, until cancelled; and a dead worker's, after some seconds."""
        from penchant.runtime.worker import work

        await work(self._engine, reclaim_after)

    asubscribe = subscribe
    publish = blocking(apublish)
    request = blocking(arequest)
    answer = blocking(aanswer)
    say = blocking(asay)
    stream = blocking_iterator(astream)
    stream_answer = blocking_iterator(astream_answer)
    rank = blocking(arank)
    flush = blocking(aflush)

    def close(self) -> None:
        """Finish the reading in hand, and release the files. The ledger is safe without it."""
        self._engine.close()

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
