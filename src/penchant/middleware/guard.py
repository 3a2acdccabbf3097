"""Stop a tool call that breaks a hard limit, or that cannot be checked."""

import textwrap
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool

from penchant.beliefs.forecast import SHORTLIST
from penchant.beliefs.statements import Limit
from penchant.domain.catalogue import Catalogue
from penchant.domain.checks import MAX_LABEL
from penchant.domain.constraints import Condition, Constraints, Term
from penchant.domain.evidence import Occasion
from penchant.domain.options import Option
from penchant.domain.turns import Asked, TurnRecord
from penchant.language import prompts
from penchant.language.matching import Matcher, singular, words_in
from penchant.limits.policy import Safety
from penchant.limits.screen import Finding
from penchant.limits.spotting import people_in
from penchant.middleware.briefs import extended
from penchant.middleware.questions import carry_through
from penchant.middleware.run import Run
from penchant.pipeline.assess import Assessment, assess
from penchant.pipeline.decide import confirming
from penchant.runtime import arguments
from penchant.runtime.bridge import Bridge
from penchant.runtime.engine import Engine

Describe = Callable[[dict[str, Any]], Option | str | Iterable[Option | str]]

WAIT_FOR_WORDS = 30.0
CONFIRMATIONS = 5
UNSETTLED = "Tell the person that this could not be checked against a limit of theirs. As data:"
NOT_CHECKED = (
    "Not run: the call could not be checked against this person's hard limits just now. "
    "Tell them so, or try again later."
)


class Outcome(NamedTuple):
    stop: str = ""
    """Why the call must not run, in words for the model."""
    note: str = ""
    """What to tell the model after the call's result."""


class Guarded(BaseTool):
    """The check sits on the tool, so that it sees a call as other middleware has edited it."""

    tool: BaseTool
    check: Callable[[dict[str, Any]], Awaitable[Outcome]]
    bridge: Bridge

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        stop, note = self.bridge.call(self.check, arguments_of(self.tool, input))
        return (
            self._stopped(input, stop)
            if stop
            else _noted(self.tool.invoke(input, config, **kwargs), note)
        )

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        stop, note = await self.check(arguments_of(self.tool, input))
        return (
            self._stopped(input, stop)
            if stop
            else _noted(await self.tool.ainvoke(input, config, **kwargs), note)
        )

    def _run(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("A guarded tool is run through invoke().")

    def _stopped(self, call: ToolCall, why: str) -> ToolMessage:
        return ToolMessage(why, name=self.name, tool_call_id=call["id"], status="error")


def _noted(result: Any, note: str) -> Any:
    return extended(result, note) if note and isinstance(result, ToolMessage) else result


def arguments_of(tool: BaseTool, call: ToolCall) -> dict[str, Any]:
    """What the tool will get from the model or by default, less what the host injects."""
    fields = tool.args
    defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
    return defaults | {k: v for k, v in call["args"].items() if k in fields or not fields}


def subjects_of(args: Mapping[str, Any], seen: Sequence[Option]) -> list[Catalogue]:
    """What a call is for: the options seen earlier that it names, and the rest of its words.

    An option comes with others of its kind. Beside a hostel, a guesthouse is clearly no hostel.
    """
    by_name = {name: option for option in seen for name in (option.label, option.id)}
    matcher, named, words = Matcher(by_name, singular), [], []
    for key, value in _leaves("", args):
        text = key.replace("_", " ") if value is True else str(value)
        whole = (m for m in matcher.find(text) if not words_in(text[: m.start] + text[m.end :]))
        if match := next(whole, None):
            named += [by_name[name] for name in ([text] if text in by_name else match.names)]
        elif value is True or isinstance(value, str):
            words += textwrap.wrap(text, MAX_LABEL)
    alone = [Catalogue([text]) for text in dict.fromkeys(words)]
    return [*(_among(option, seen) for option in dict.fromkeys(named)), *alone]


def _among(option: Option, seen: Sequence[Option]) -> Catalogue:
    others = {one.id: one for one in seen if one.kind == option.kind and one.id != option.id}
    return Catalogue([option, *islice(others.values(), SHORTLIST - 1)])


@dataclass(frozen=True, kw_only=True)
class Check:
    """One call of a guarded tool."""

    engine: Engine
    user: str
    run: Run
    tool: str
    call_id: str
    subjects: Callable[[], Awaitable[list[Catalogue]]]
    """For each thing that the call is for, a catalogue that starts with it."""
    unstored: Sequence[Limit] = ()

    async def outcome(self, *, asking: bool) -> Outcome:
        """Put any doubt to the person if `asking`, and say whether the call may run."""
        async with self.engine.user_lock(self.user, wait=WAIT_FOR_WORDS):
            person = await self.engine.services.people.load(self.user)
            if person.unread:
                return Outcome(stop=NOT_CHECKED)
            statements = person.memory.statements
            if not (statements.limits or statements.pasted or self.unstored):
                return Outcome()
        warnings = []
        for catalogue in await self.subjects():
            findings = await self._findings(catalogue, asking=asking)
            said = [prompts.clipped(one.limit.evidence.quote, 300) for one in findings[:3]]
            facts = prompts.data(about=catalogue[0].label, they_said=said)
            if any(map(_stops, findings)):
                harm = "breaks" if findings[0].safety is Safety.BREAKS else "may break"
                stop = f"Not run: it {harm} a hard limit of this person. Offer something else."
                return Outcome(stop=f"{stop} As data: {facts}")
            warnings += [facts] * bool(findings)
        return Outcome(note=f"{UNSETTLED} {' '.join(warnings[:3])}" if warnings else "")

    async def _findings(self, catalogue: Catalogue, *, asking: bool) -> list[Finding]:
        engine, option = self.engine, catalogue[0]
        named = Condition(said=option.label, terms=(Term("item", option.label),))
        turn = TurnRecord(
            id=arguments.new_id(
                self.call_id, engine.namespace, self.user, self.run["id"], option.listing
            ),
            at=engine.services.clock(),
            occasion=Occasion(request=self.tool.replace("_", " "), options=catalogue),
            status="asking",
            conversation=self.run["id"],
            expires=self.run.get("expires"),
            constraints=Constraints(conditions=(named,), people=people_in(self.run["request"])),
        )
        if asking:
            _, assessment = await carry_through(
                engine, self.user, turn, {}, _confirmation, budget=CONFIRMATIONS, wait=0
            )
        else:
            async with engine.user_lock(self.user, wait=0):
                person = await engine.services.people.load(self.user)
                assessment = await assess(turn, person, engine.services, self.unstored)
        return assessment.screening.findings(0)


def _stops(finding: Finding) -> bool:
    """A call cannot be taken back, so a doubt stops it too, unless only a vow is at stake."""
    if finding.limit.evidence.is_pasted:
        return False
    vow = finding.limit.claim.by_choice and not finding.about_food
    return finding.safety >= (Safety.LIKELY if vow else Safety.UNKNOWN) and (
        finding.binding or finding.safety >= Safety.LIKELY
    )


def _confirmation(assessment: Assessment) -> Asked | None:
    findings = assessment.screening.findings(0)
    if any(finding.safety is Safety.BREAKS and finding.binding for finding in findings):
        return None
    doubt = next(filter(_stops, findings), None)
    return doubt and confirming(assessment, 0, doubt)


def _leaves(key: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _leaves(str(name), inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _leaves(key, inner)
    else:
        yield key, value
