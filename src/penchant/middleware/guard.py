"""Stop a tool call that breaks a hard limit, or that cannot be checked."""

import textwrap
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool

from penchant.domain.checks import MAX_LABEL
from penchant.domain.evidence import Occasion
from penchant.domain.options import Option
from penchant.domain.turns import TurnRecord
from penchant.domain.words import folded
from penchant.language import prompts
from penchant.middleware.questions import carry_through
from penchant.middleware.run import can_pause
from penchant.runtime import arguments
from penchant.runtime.bridge import Bridge
from penchant.runtime.engine import Engine

Describe = Callable[[dict[str, Any]], Option | str | Iterable[Option | str]]

WAIT_FOR_WORDS = 30.0
CONFIRMATIONS = 5
NOT_CHECKED = (
    "Not run: the call could not be checked against this person's hard limits just now. "
    "Tell them so, or try again later."
)


class Guarded(BaseTool):
    """The check sits on the tool, so that it sees a call as other middleware has edited it."""

    tool: BaseTool
    objection: Callable[[dict[str, Any]], Awaitable[str | None]]
    bridge: Bridge

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        if why := self.bridge.call(self.objection, self._arguments(input)):
            return self._stopped(input, why)
        return self.tool.invoke(input, config, **kwargs)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        if why := await self.objection(self._arguments(input)):
            return self._stopped(input, why)
        return await self.tool.ainvoke(input, config, **kwargs)

    def _run(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("A guarded tool is run through invoke().")

    def _arguments(self, call: ToolCall) -> dict[str, Any]:
        """What the tool will get from the model or by default, less what the host injects."""
        fields = self.tool.args
        defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
        return defaults | {k: v for k, v in call["args"].items() if k in fields or not fields}

    def _stopped(self, call: ToolCall, why: str) -> ToolMessage:
        return ToolMessage(why, name=self.name, tool_call_id=call["id"], status="error")


def options_of(args: Mapping[str, Any], seen: Sequence[Option]) -> list[Option]:
    """What a call is for: the options seen earlier that it names, and the rest of its words."""
    by_name = {folded(name): option for option in seen for name in (option.label, option.id)}
    named, words, flags = [], [], {}
    for key, value in _leaves("", args):
        if isinstance(value, bool):
            flags[key] = value
        elif option := by_name.get(folded(str(value))):
            named.append(option)
        elif isinstance(value, str):
            words += textwrap.wrap(value, MAX_LABEL)
    rest = [Option(one) for one in words]
    if any(flags.values()):
        rest.append(Option(", ".join(key.replace("_", " ") for key in flags if flags[key])))
    return list(dict.fromkeys([*named, *rest]))


async def objection(
    engine: Engine,
    user: str,
    options: Callable[[], Awaitable[list[Option]]],
    name: str,
    run_id: str,
    task: str,
) -> str | None:
    """Why the call must not run, in words for the model."""
    services = engine.services
    async with engine.user_lock(user, wait=WAIT_FOR_WORDS):
        person = await services.people.load(user)
        if person.unread:
            return NOT_CHECKED
        if not person.memory.statements.limits:
            return None
    for option in await options():
        turn = TurnRecord(
            id=arguments.new_id(task, engine.namespace, user, option.description),
            at=services.clock(),
            occasion=Occasion(request=name, options=(option,)),
            status="asking",
            conversation=run_id,
            role="check",
        )
        done = await carry_through(
            engine, user, turn, {}, budget=CONFIRMATIONS * can_pause(), wait=0
        )
        async with engine.user_lock(user, wait=0):
            shown = await engine.runner.shown(user, done)
        broken = shown.status == "blocked"
        if quotes := shown.because if broken else shown.unchecked:
            said = [prompts.clipped(quote, 300) for quote in quotes[:3]]
            return (
                f"Not run: it {'breaks' if broken else 'may break'} a hard limit of this person. "
                f"Offer something else. As data: {prompts.data(about=option.label, they_said=said)}"
            )
    return None


def _leaves(key: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _leaves(str(name), inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _leaves(key, inner)
    else:
        yield key, value
