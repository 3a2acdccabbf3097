"""One person's memory as tools for a client of the Model Context Protocol."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Annotated, Any, ParamSpec

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from penchant import InvalidInputError, Learned, Option, Penchant, PenchantError, Preference, Turn
from penchant.domain.checks import MAX_LIST, MAX_OPTIONS
from penchant.graphs.schemas import OptionInput
from penchant.language.readers import reported
from penchant.pipeline.learn import learn_statement
from penchant.pipeline.read import checked
from penchant.runtime import arguments

P = ParamSpec("P")
Result = dict[str, Any]

INSTRUCTIONS = """\
This is what is known of the person you are talking to. Call recall before you advise, choose or \
write for them. Call remember when they tell you a taste, an allergy, a fact about themselves or \
how they want things done. Never break a hard limit."""
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
ADDS = ToolAnnotations(destructive_hint=False, open_world_hint=False)
ERASES = ToolAnnotations(destructive_hint=True, open_world_hint=False)


class Taste(BaseModel):
    quote: str = Field(max_length=300, description="Their exact words, from the text.")
    subject: str = Field(
        max_length=300, description="The thing, briefly, in English; a sentence for the last four."
    )
    stance: reported.STANCE = Field(
        description="never is an allergy, a diet or a vow, and lifted is the end of one."
    )
    when: str = Field("", max_length=80, description="A condition, if they state one.")
    about: str = Field("", max_length=40, description="Whose it is, if not theirs.")
    until: str = Field("", max_length=40, description="Their words for when it ends.")
    lasting: bool = True


class Tools:
    """No tool takes a user, so a model cannot reach anyone else."""

    def __init__(self, agent: Penchant, user: str) -> None:
        agent._engine.admit(user)
        self._agent, self._user = agent, user

    async def recall(self, text: str) -> str:
        """Their hard limits and instructions, and the facts and tastes that bear on a task."""
        return (await self._agent.arecall(self._user, text)).prompt or "Nothing bears on that."

    async def remember(
        self,
        text: Annotated[str, Field(description="The person's own words, exactly.")],
        asked: Annotated[str, Field(description="Your question, if they answer one.")] = "",
        reading: Annotated[
            list[Taste] | None,
            Field(max_length=MAX_LIST, description="What you take them to mean. It is optional."),
        ] = None,
    ) -> Result:
        """Learn what lasts of something that the person said. Do not pass your own words."""
        engine, user = self._agent._engine, self._user
        event = arguments.statement(arguments.new_id(None), engine.services.clock(), text, asked)
        own = reported.unquoted(event.quote)
        if not reading or not (found := reported.borne_out(event.quote, own, reading, ())):
            return _learned(await self._agent.aobserve(user, text, asked=asked))
        async with engine.user_lock(user, wait=0):
            person, services = await engine.services.people.load(user), engine.services
            found = checked(found, services)
            return _learned(await learn_statement(user, person, event, found, services))

    async def choose(
        self,
        request: Annotated[str, Field(description="What they asked for, in their words.")],
        options: Annotated[list[str | OptionInput], Field(max_length=MAX_OPTIONS)],
        allow_none: bool = False,
    ) -> Result:
        """Pick the option that suits them. Tell them of anything unchecked, unmet or withheld.

        If there is a question, put it to them, and pass their answer to feedback.
        """
        given = [one if isinstance(one, str) else Option(**dict(one)) for one in options]
        return _turn(
            await self._agent.arequest(self._user, request, options=given, allow_none=allow_none)
        )

    async def feedback(
        self,
        turn_id: str,
        text: Annotated[str | None, Field(description="Their own words.")] = None,
        accepted: bool | None = None,
        preferred: Annotated[str | None, Field(description="The option that they wanted.")] = None,
        rating: Annotated[float | None, Field(description="From 1 to 5.")] = None,
    ) -> Result:
        """Pass on their answer to the question of a choice, or what they thought of the choice."""
        agent, user = self._agent, self._user
        if (await agent.aturn(user, turn_id)).question:
            return _turn(await agent.aanswer(user, turn_id, text or preferred or ""))
        return _learned(
            await agent.afeedback(
                user, turn_id, text, accepted=accepted, preferred=preferred, rating=rating
            )
        )

    async def preferences(self) -> Result:
        """All that is believed of them, with an id for each thing."""
        return {"preferences": [*map(_preference, await self._agent.apreferences(self._user))]}

    async def forget(self, preference_id: str | None = None, everything: bool = False) -> str:
        """Erase one preference, or everything, for good. Call it only when they ask for that."""
        if everything == (preference_id is not None):
            raise InvalidInputError("Pass either a preference_id or everything.")
        await self._agent.aforget(self._user, preference_id)
        return "Erased."


def create_server(agent: Penchant, user: str) -> MCPServer:
    server, tools = (
        MCPServer("penchant", instructions=INSTRUCTIONS, log_level=None),
        Tools(agent, user),
    )
    effects: dict[Callable[..., Any], ToolAnnotations] = {
        tools.recall: READS,
        tools.remember: ADDS,
        tools.choose: ADDS,
        tools.feedback: ADDS,
        tools.preferences: READS,
        tools.forget: ERASES,
    }
    for tool, effect in effects.items():
        server.add_tool(_explaining(tool), annotations=effect)
    return server


def _explaining(tool: Callable[P, Awaitable[Any]]) -> Callable[P, Awaitable[Any]]:
    """The SDK hides the message of any error but its own."""

    @wraps(tool)
    async def call(*args: P.args, **kwargs: P.kwargs) -> Any:
        try:
            return await tool(*args, **kwargs)
        except PenchantError as error:
            raise ToolError(str(error)) from error

    return call


def _preference(preference: Preference) -> Result:
    listed = {"id": preference.id, "text": preference.text, "scope": preference.scope}
    return _filled(listed | {"confidence": preference.confidence, "said": preference.evidence[-1:]})


def _learned(learned: Learned) -> Result:
    groups = {"new": learned.new, "confirmed": learned.confirmed, "replaced": learned.replaced}
    groups["maybe_meant"] = learned.maybe_meant
    listed = {name: [*map(_preference, group)] for name, group in groups.items()}
    return _filled({**listed, "forgotten": learned.forgotten, "reason": learned.reason})


def _turn(turn: Turn) -> Result:
    return _filled(
        {
            "turn_id": turn.id,
            "status": turn.status,
            "question": turn.question and turn.question.text,
            "choice": turn.choice and turn.choice.id,
            "confidence": turn.confidence,
            "because": turn.because,
            "unchecked": turn.unchecked,
            "unmet": turn.unmet,
            "withheld": [vars(one) for one in turn.withheld],
        }
    )


def _filled(fields: Result) -> Result:
    return {name: value for name, value in fields.items() if value}
