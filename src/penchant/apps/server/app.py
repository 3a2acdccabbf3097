"""The web app: the token, the limits, the errors and the page around the routes."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request, Response, Security
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import penchant
from penchant import InvalidInputError, Option, Penchant, PenchantError
from penchant.apps.mcp import create_server
from penchant.apps.server import routes
from penchant.apps.server.offloading import Offloading
from penchant.apps.server.schemas import Failure

MAX_BODY_BYTES = 10_000_000
STATUS = {
    penchant.InvalidInputError: 422,
    penchant.FormatError: 422,
    penchant.NotFoundError: 404,
    penchant.ConflictError: 409,
    penchant.ExpiredError: 410,
    penchant.ModelError: 502,
    penchant.StoreError: 503,
}
PAGE = {
    "/": ("index.html", "text/html"),
    "/style.css": ("style.css", "text/css"),
    **{
        f"/{name}.js": (f"{name}.js", "text/javascript")
        for name in ("main", "chat", "memory", "kit")
    },
}
OPEN = {*PAGE, "/health", "/openapi.json"}
"""These hold nothing of anyone's, and need no token."""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(
    agent: Penchant, token: str, catalogue: Sequence[Option] | None = None, user: str | None = None
) -> FastAPI:
    """The ASGI app. While it runs, it is also a worker for `agent`'s events.

    With a `user`, it offers that person's memory to MCP clients.
    """
    if not token.strip():
        raise InvalidInputError("The token is empty. Pass one, or leave it out to have one made.")

    mcp = None if user is None else create_server(agent, user)

    @asynccontextmanager
    async def working(_: FastAPI) -> AsyncIterator[None]:
        worker = asyncio.create_task(agent.awork())
        async with mcp.session_manager.run() if mcp else nullcontext():
            yield
        worker.cancel()
        await asyncio.wait([worker])

    app = FastAPI(
        title="Penchant",
        version="1",
        lifespan=working,
        max_body_size=MAX_BODY_BYTES,
        # These pages would load scripts from outside.
        docs_url=None,
        redoc_url=None,
    )
    # Spelt out, since FastAPI would describe a stream's failure as an event.
    failure = {"content": {"application/json": {"schema": Failure.model_json_schema()}}}
    failures: dict[int | str, Any] = dict.fromkeys(sorted({400, 401, *STATUS.values()}), failure)
    # `Gate` checks the token before a body is read; this only tells OpenAPI of it.
    described = [Security(HTTPBearer(auto_error=False))]
    for router in (routes.calls(agent, catalogue), routes.streams(agent)):
        app.include_router(router, prefix="/v1", responses=failures, dependencies=described)
    if mcp:
        # The token already keeps out other sites, and a proxy in front has a name of its own.
        security = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        served = mcp.streamable_http_app(
            json_response=True, stateless_http=True, transport_security=security
        )
        app.router.routes += served.routes
    for path, (name, media_type) in PAGE.items():
        content = files("penchant.apps.server").joinpath("page", name).read_bytes()
        app.add_route(path, Response(content, media_type=media_type), ["GET"])  # type: ignore[arg-type]

    @app.get("/health", responses={503: {"model": Failure}})
    async def health() -> dict[str, str]:
        """Whether the ledger answers. Chroma is not needed for right answers."""
        try:
            await agent.aexport("(health check)")
        except PenchantError as error:
            raise penchant.StoreError("The ledger is not answering.") from error
        return {"status": "ok"}

    for sort in (PenchantError, RequestValidationError, HTTPException):
        app.add_exception_handler(sort, _explained)
    app.add_middleware(Offloading)
    app.add_middleware(Gate, token=token)
    return app


class Gate:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list(message["headers"])
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and not self._admits(scope):
            app = _failure(401, "Unauthorized", "Send the header Authorization: Bearer TOKEN.")
            app.headers["WWW-Authenticate"] = "Bearer"
        await app(scope, receive, guarded)

    def _admits(self, scope: Scope) -> bool:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        known = secrets.compare_digest(given.encode("latin-1"), self._token)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        return path in OPEN or (scheme.lower() == "bearer" and known)


async def _explained(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        error = InvalidInputError(f"The request is wrong at {place}: {first['msg']}")
    if isinstance(error, HTTPException):
        refusal = _failure(error.status_code, "HTTPError", error.detail)
        refusal.headers.update(error.headers or {})
        return refusal
    sort = next(one for one in STATUS if isinstance(error, one))
    return _failure(STATUS[sort], sort.__name__, str(error))


def _failure(status: int, error: str, message: str) -> Response:
    body = json.dumps({"error": error, "message": message})
    return Response(body, status, media_type="application/json")
