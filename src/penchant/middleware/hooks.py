"""The middleware: which of Penchant's jobs happens at which of the host's hooks."""

import logging
import math
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.agents.middleware.types import ToolCallRequest
from langchain_core.messages import AIMessage, ToolCall
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp, is_invalid_resume
from langgraph.runtime import Runtime

from penchant.agent import Penchant
from penchant.domain.catalogue import Catalogue
from penchant.domain.options import Option
from penchant.errors import InvalidInputError
from penchant.middleware import guard as guarding
from penchant.middleware import listening, replies, results
from penchant.middleware.prompting import Prompt
from penchant.middleware.questions import ask_preference
from penchant.middleware.revising import ModelCall
from penchant.middleware.run import (
    TURN_ID,
    HostState,
    Run,
    can_pause,
    facts_of,
    last_reply,
    remembers,
    results_in,
    since_model,
    user_of,
)
from penchant.pipeline.revise import Revision
from penchant.runtime import arguments

log = logging.getLogger("penchant")

DAY = 24 * 3600

Update = dict[str, Any] | None


class PenchantMiddleware(AgentMiddleware[HostState, Any, Any]):
    """Makes a `create_agent` app remember, ask and adapt. The person is `context.user_id`.

    Args:
        options_from: For each search tool, a function from its result to options, to be ranked.
        guard: The tools whose calls are checked against hard limits. As a mapping, each has a
            function from the call's arguments to what the call is for.
        max_questions: How often a run may pause to ask about a taste. It needs a checkpointer.
        rubric: "advisory" puts the person's rubric in the prompt. "buffered" also holds a reply
            back until it is marked, and has it rewritten if it fails. None leaves it out.
        retention_days: How long a message and its reply are kept, so that they can take feedback.
            What a message taught is kept apart from this. None keeps them for good.
    """

    state_schema = HostState

    def __init__(
        self,
        agent: Penchant,
        *,
        options_from: results.OptionsFrom | None = None,
        guard: Iterable[str] | Mapping[str, guarding.Describe] = (),
        max_questions: int = 1,
        rubric: Literal["advisory", "buffered"] | None = "advisory",
        retention_days: float | None = 30,
    ) -> None:
        if retention_days is not None and not (
            isinstance(retention_days, int | float) and 0 <= retention_days < math.inf
        ):
            raise InvalidInputError("retention_days must be a number, 0 or more, or None.")
        self._retention = None if retention_days is None else retention_days * DAY
        if rubric not in ("advisory", "buffered", None):
            raise InvalidInputError('rubric must be "advisory", "buffered" or None.')
        self._rubric = rubric
        self._engine, self._bridge = agent._engine, agent._bridge
        self._options_from = dict(options_from or {})
        names = [guard] if isinstance(guard, str) else guard
        self._guards = dict(guard) if isinstance(guard, Mapping) else dict.fromkeys(names)
        self._max_questions = arguments.checked_budget(max_questions)
        self.tools = [ask_preference] if max_questions else []

    async def abefore_agent(self, state: HostState, runtime: Runtime[Any]) -> Update:
        user, messages = user_of(runtime.context), state["messages"]
        run = listening.new_run(messages)
        if self._retention is not None:
            run["expires"] = self._engine.services.clock() + self._retention
        remembering = remembers(runtime.context)
        with _shielded("listen"):
            if remembering:
                earlier = state.get("penchant_run")
                run = await listening.hear(self._engine, runtime.context, messages, run, earlier)
            else:
                await self._engine.backlog.settle(user, listening.WAIT_FOR_EARLIER_WORDS)
        return {"penchant_run": run, TURN_ID: run["id"]}

    async def abefore_model(self, state: HostState, runtime: Runtime[Any]) -> Update:
        user, run = user_of(runtime.context), _run(state)
        fresh = [
            message
            for message in results_in(since_model(state["messages"]))
            if message.name in (ask_preference.name, *self._options_from)
            and message.tool_call_id not in run["notes"]
        ]
        if not fresh:
            return None
        run, answered = deepcopy(run), []
        run["notes"] |= {message.tool_call_id: "" for message in fresh}
        # One failure ends them all, or the answer to one's question could meet another's.
        with _shielded("weigh a tool's results"):
            unstored = await listening.unstored_limits(
                self._engine, runtime.context, state["messages"]
            )
            for message in fresh:
                budget = max(self._max_questions - len(run["answers"]), 0) * can_pause()
                answered += await results.weigh(
                    self._engine, user, run, message, self._options_from, budget, unstored
                )
        return {"penchant_run": run, "messages": answered}

    async def aafter_model(self, state: HostState, runtime: Runtime[Any]) -> Update:
        """Put the doubts about several calls to the person, one question at a time."""
        reply = last_reply(state["messages"])
        if reply and len(reply.tool_calls) > 1 and can_pause():
            for call in (call for call in reply.tool_calls if call["name"] in self._guards):
                await self._check(state, runtime.context, call, asking=True)
        return None

    async def aafter_agent(self, state: HostState, runtime: Runtime[Any]) -> Update:
        user = user_of(runtime.context)
        with _shielded("record the turn"):
            run, facts = _run(state), facts_of(runtime.context)
            await replies.record(
                self._engine, user, run, state["messages"], self._options_from, facts
            )
        return None

    def before_agent(self, state: HostState, runtime: Runtime[Any]) -> Update:
        return self._bridge.call(self.abefore_agent, state, runtime)

    def before_model(self, state: HostState, runtime: Runtime[Any]) -> Update:
        return self._bridge.call(self.abefore_model, state, runtime)

    def after_model(self, state: HostState, runtime: Runtime[Any]) -> Update:
        return self._bridge.call(self.aafter_model, state, runtime) if self._guards else None

    def after_agent(self, state: HostState, runtime: Runtime[Any]) -> Update:
        return self._bridge.call(self.aafter_agent, state, runtime)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        prompt, call = self._bridge.call(self._briefed, request)
        while call.request:
            self._bridge.call(call.take, handler(call.request))
        return self._bridge.call(_finished, prompt, call, request)

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        prompt, call = await self._briefed(request)
        while call.request:
            await call.take(await handler(call.request))
        return await _finished(prompt, call, request)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return handler(self._guarded(request))

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return await handler(self._guarded(request))

    async def _briefed(self, request: ModelRequest[Any]) -> tuple[Prompt, ModelCall]:
        prompt, revision = Prompt(self._engine, _run(request.state), request), None
        with _shielded("recall"):
            await prompt.load(writing=bool(self._rubric))
        if self._rubric == "buffered" and (found := prompt.recalled).criteria:
            revision = Revision(found.preferences, found.criteria, self._engine.services)
        # The tools never change within a conversation. With no question left, memory answers.
        return prompt, ModelCall(prompt.request(asking=can_pause()), revision)

    def _guarded(self, request: ToolCallRequest) -> ToolCallRequest:
        if not self._guards:
            return request
        # A misspelt name would leave the real tool unguarded.
        known = {tool.name for tool in (*request.runtime.tools, request.tool) if tool}
        if missing := sorted(self._guards.keys() - known):
            raise InvalidInputError(
                f"guard names {missing[0]!r}, which is none of the agent's tools."
            )

        def wrapped(tool: BaseTool) -> BaseTool:
            if tool.name not in self._guards:
                return tool
            return guarding.Guarded(
                **{
                    field: getattr(tool, field)
                    for field in ("name", "description", "args_schema", "metadata", "tags")
                },
                tool=tool,
                check=partial(self._check_call, request, tool.name),
                bridge=self._bridge,
            )

        # A reviewer's edit can turn a call into one of another tool.
        runtime = replace(request.runtime, tools=[*map(wrapped, request.runtime.tools)])
        return replace(request, tool=request.tool and wrapped(request.tool), runtime=runtime)

    async def _check_call(
        self, request: ToolCallRequest, name: str, args: dict[str, Any]
    ) -> guarding.Outcome:
        """Calls run side by side, so only a lone one may pause. Several have asked already."""
        reply = last_reply(request.state["messages"])
        alone = reply is None or len(reply.tool_calls) == 1
        call = ToolCall(name=name, args=args, id=request.tool_call["id"])
        return await self._check(request.state, request.runtime.context, call, asking=alone)

    async def _check(
        self, state: Any, context: object, call: ToolCall, *, asking: bool
    ) -> guarding.Outcome:
        user, name, args = user_of(context), call["name"], call["args"]

        async def subjects() -> list[Catalogue]:
            if describe := self._guards[name]:
                given = describe(args)
                described = Catalogue([given] if isinstance(given, Option | str) else given)
                return [Catalogue([option]) for option in described]
            seen = await replies.seen(self._engine, user, state["messages"], self._options_from)
            return guarding.subjects_of(args, seen)

        with _shielded("check a tool call", "the call is not run"):
            check = guarding.Check(
                engine=self._engine,
                user=user,
                run=_run(state),
                tool=name,
                call_id=call["id"] or name,
                subjects=subjects,
                unstored=await listening.unstored_limits(self._engine, context, state["messages"]),
            )
            return await check.outcome(asking=asking and can_pause() and remembers(context))
        return guarding.Outcome(stop=guarding.NOT_CHECKED)


def _run(state: Any) -> Run:
    """A thread that was paused before the middleware was added has no run."""
    run: Run = state.get("penchant_run") or listening.new_run(state["messages"])
    return run


async def _finished(
    prompt: Prompt, call: ModelCall, request: ModelRequest[Any]
) -> ModelResponse[Any]:
    for reply in (message for message in call.response.result if isinstance(message, AIMessage)):
        reply.response_metadata[TURN_ID] = _run(request.state)["id"]
        with _shielded("keep what it added to the prompt"):
            await prompt.save(reply, call.detour)
    return call.response


@contextmanager
def _shielded(job: str, outcome: str = "the agent goes on without") -> Iterator[None]:
    """The host answers even when Penchant cannot help."""
    try:
        yield
    except Exception as error:
        if isinstance(error, GraphBubbleUp) or is_invalid_resume(error):
            raise
        log.exception("Penchant could not %s, so %s.", job, outcome)
