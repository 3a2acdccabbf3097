"""The public API over HTTP: one route for each method."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import aclosing
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Body, Depends, Header
from fastapi.sse import EventSourceResponse, ServerSentEvent

from penchant import Catalogue, Criterion, Event, Option, Penchant, PenchantError, Preference, Turn
from penchant.apps.server import schemas as s
from penchant.graphs.schemas import OptionInput
from penchant.runtime.subscription import Subscription

MAX_EXPORT_BYTES = 100_000_000


def calls(agent: Penchant, catalogue: Sequence[Option] | None) -> APIRouter:
    api, catalogue = APIRouter(), Catalogue(catalogue) if catalogue else None

    def post(name: str, body: type[s.Body], result: Any) -> None:
        method = getattr(agent, f"a{name}")

        async def call(given: body) -> Any:  # type: ignore[valid-type]
            return await method(**s.Body.arguments(given))

        status = 200 if result else 204
        about = {"operation_id": name, "summary": name, "description": method.__doc__}
        api.post(f"/{name}", response_model=result, status_code=status, **about)(call)

    post("request", s.Request, s.Turn)
    post("answer", s.Answer, s.Turn)
    post("feedback", s.Feedback, s.Learned)
    post("picked", s.Picked, s.Learned)
    post("observe", s.Observe, s.Learned)
    post("set_preference", s.SetPreference, s.Learned)
    post("note", s.Note, s.Learned)
    post("correct", s.Correct, s.Learned)
    post("recall", s.Recall, s.Recalled)
    post("rank", s.Rank, list[s.Ranked])
    post("record", s.Record, s.Turn)
    post("learn_style", s.LearnStyle, list[Criterion])
    post("rubric", s.Rubric, list[Criterion])
    post("edit_rubric", s.EditRubric, list[Criterion])
    post("score", s.Score, s.Verdict)
    post("forget", s.Forget, None)

    @api.post("/say", response_model=s.Reply, description=agent.asay.__doc__)
    async def say(given: s.Say) -> Any:
        arguments = given.arguments()
        return await agent.asay(options=arguments.pop("options", catalogue), **arguments)

    @api.post("/restore", max_body_size=MAX_EXPORT_BYTES, description=agent.arestore.__doc__)
    async def restore(export: Annotated[dict[str, Any], Body()]) -> dict[str, str]:
        return {"user": await agent.arestore(export)}

    @api.post("/publish", status_code=202, description=agent.apublish.__doc__)
    async def publish(event: Event) -> dict[str, str]:
        return {"id": await agent.apublish(event)}

    api.post("/flush", status_code=204, operation_id="flush")(agent.aflush)
    for name, result in {
        "preferences": list[Preference],
        "history": list[s.Learned],
        "turn": s.Turn,
        "export": dict[str, Any],
    }.items():
        route = api.get(f"/{name}", response_model=result, operation_id=name, summary=name)
        route(getattr(agent, f"a{name}"))

    @api.get("/catalogue", response_model=list[OptionInput])
    async def options() -> Any:
        """The options that `say` chooses among."""
        return catalogue or []

    return api


def streams(agent: Penchant) -> APIRouter:
    api = APIRouter()

    async def subscribed(
        user: str | None = None,
        after: str | None = None,
        last_event_id: Annotated[str | None, Header()] = None,
    ) -> Subscription:
        # A dependency, so that it has begun, or failed, before the reply's headers are sent.
        return await to_thread.run_sync(lambda: agent.subscribe(user, after=last_event_id or after))

    @api.get("/events", response_class=EventSourceResponse)
    async def events(
        subscription: Annotated[Subscription, Depends(subscribed)],
    ) -> AsyncIterator[ServerSentEvent]:
        """What the agent asks, does and learns, from now on or after a cursor."""
        try:
            async for one in subscription:
                yield ServerSentEvent(data=one, event=one["type"], id=one["cursor"])
        except PenchantError as error:
            yield _failed(error)

    @api.post("/stream", response_class=EventSourceResponse)
    async def stream(given: s.Request) -> AsyncIterator[ServerSentEvent]:
        """`request`, as `token` events and then one `turn` or `error`."""
        async for event in _sent(lambda: agent.astream(**given.arguments())):
            yield event

    @api.post("/stream_answer", response_class=EventSourceResponse)
    async def stream_answer(given: s.Answer) -> AsyncIterator[ServerSentEvent]:
        """`answer`, in the same way."""
        async for event in _sent(lambda: agent.astream_answer(**given.arguments())):
            yield event

    return api


async def _sent(
    start: Callable[[], AsyncGenerator[str | Turn, None]],
) -> AsyncIterator[ServerSentEvent]:
    try:
        async with aclosing(start()) as items:
            async for item in items:
                if isinstance(item, Turn):
                    yield ServerSentEvent(data=s.Turn.model_validate(item), event="turn")
                else:
                    yield ServerSentEvent(data=item, event="token")
    except PenchantError as error:
        yield _failed(error)


def _failed(error: PenchantError) -> ServerSentEvent:
    return ServerSentEvent(
        data=s.Failure(error=type(error).__name__, message=str(error)), event="error"
    )
