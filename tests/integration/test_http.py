"""`penchant serve`, over real HTTP."""

import json
import socket
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest
from chat_server import ChatServer
from servers import BIN, redis_at, wait_for, web_server

DRINKS = ["espresso", {"label": "mint tea", "attributes": {"price": 2.5}}, "cola"]


def client_of(running):
    address, token = running.said.split()[-1].split("#token=")
    return httpx.Client(base_url=address, headers={"Authorization": f"Bearer {token}"}, timeout=60)


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with ChatServer() as model:
        model.script(text=["Dear Sir"])
        settings = {"home": tmp_path_factory.mktemp("home"), "assistant_model": model.url}
        with web_server(settings) as running, client_of(running) as client:
            yield client
        model.shutdown()


@pytest.fixture
def call(http, user):
    def post(name, status=200, **body):
        response = http.post(f"/v1/{name}", json={"user": user, **body})
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    return post


def events_in(lines):
    fields = {}
    for line in lines:
        if line:
            fields |= [line.split(": ", 1)]
        elif "data" in fields:
            yield fields.pop("event"), json.loads(fields.pop("data"))


def test_the_whole_api(http, call, user):
    def get(name, **query):
        return http.get(f"/v1/{name}", params={"user": user, **query}).json()

    turn = call("request", text="A drink", options=DRINKS)
    done = call("answer", turn_id=turn["id"], text="cola")
    assert done == get("turn", turn_id=turn["id"])
    assert call("feedback", turn_id=turn["id"], accepted=True)["effect"] == "confirmed"
    assert call("rank", text="A drink", options=DRINKS, k=1)[0]["option"] == done["choice"]
    assert call("record", text="A drink", options=DRINKS, chosen="cola")["status"] == "done"
    rated = call("feedback", turn_id=turn["id"], rating=9, scale=[0, 10])
    picked = call("picked", text="A drink", options=DRINKS, chosen="cola", at="2024-01-01T00:00Z")
    assert (rated["quote"], picked["at"][:4]) == ("(rated cola 90%)", "2024")
    assert "limit" in call("feedback", 422, turn_id=turn["id"], plan=[1] * 1_000_000)["message"]
    (jazz,) = call("observe", text="I love jazz.")["new"]
    assert call("correct", preference_id=jazz["id"], stance="disliked")["effect"] == "changed"
    call("set_preference", value=5, stance="at_most", attribute="price")
    assert "dislikes jazz" in call("recall", text="Play some music")["prompt"]
    assert call("say", text="Get me a snack")["turn"]
    call("publish", 202, type="statement", text="I love rain.")
    assert http.post("/v1/flush").status_code == 204
    believed, export = get("preferences"), get("export")
    assert len(get("history")) == len(export["evidence"]) == 8
    call("forget", 204)
    assert get("preferences") == []
    assert http.post("/v1/restore", json=export).json() == {"user": user}
    assert get("preferences") == believed


def test_errors_have_a_status_and_a_name(call):
    turn = call("request", text="A drink", options=DRINKS)
    assert call("feedback", 409, turn_id=turn["id"], accepted=True)["error"] == "ConflictError"
    assert call("answer", 404, turn_id="none", text="cola")["error"] == "NotFoundError"
    assert "duplicate" in call("request", 422, text="A drink", options=["a", "a"])["message"]
    assert "optons" in call("request", 422, text="A drink", optons=["a"])["message"]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"\xff",
        b"[" * 100_000,
        b'{"user": "a", "text": "\\ud800"}',
        b'{"user": NaN}',
        b'{"\\ud800": 1}',
    ],
    ids=lambda body: str(body[:12]),
)
def test_broken_bodies_are_refused(http, body):
    for name in ("observe", "restore", "publish", "stream"):
        response = http.post(
            f"/v1/{name}", content=body, headers={"Content-Type": "application/json"}
        )
        assert response.status_code in (400, 422) or "event: error" in response.text


def test_every_route_needs_the_token(http):
    paths = http.get("/openapi.json").json()["paths"]
    for header in ("", "Bearer", "Bearer wrong", "Bearer é".encode()):
        for path, methods in paths.items():
            response = http.request(next(iter(methods)), path, headers={"Authorization": header})
            assert response.status_code == (200 if path == "/health" else 401)


def test_a_large_body_is_refused_before_it_is_sent(http):
    address = urlsplit(str(http.base_url))
    assert address.hostname == "127.0.0.1"
    with socket.create_connection((address.hostname, address.port), timeout=5) as connection:
        head = (
            f"Host: x\r\nAuthorization: {http.headers['Authorization']}\r\nContent-Length: 10000001"
        )
        connection.sendall(f"POST /v1/observe HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert b" 413 " in connection.recv(100)
    chunks = (b" " * 1_000_000 for _ in range(11))
    assert http.post("/v1/observe", content=chunks).status_code == 413
    export = {"format": 2, "user": "large", "evidence": [], "turns": []}
    padded = json.dumps(export) + " " * 11_000_000
    assert http.post(
        "/v1/restore", content=padded, headers={"Content-Type": "application/json"}
    ).is_success


def test_server_sent_events(http, call, user):
    with http.stream("GET", "/v1/events", params={"user": user}) as response:
        for text in ("I love jazz.", "I hate jazz now."):
            call("observe", text=text)
        name, first = next(events_in(response.iter_lines()))
    assert (name, first["new"][0]["value"]) == ("preference_learned", "jazz")
    with http.stream("GET", "/v1/events", headers={"Last-Event-ID": first["cursor"]}) as response:
        assert next(events_in(response.iter_lines()))[0] == "preference_changed"
    assert http.get("/v1/events", params={"after": "?"}).status_code == 422

    written = http.post("/v1/stream", json={"user": user, "text": "Write a greeting"})
    *tokens, (_, turn) = events_in(written.iter_lines())
    assert (tokens, turn["text"]) == ([("token", "Dear "), ("token", "Sir")], "Dear Sir")


def test_schemathesis_finds_no_server_error(http, tmp_path):
    command = [BIN / "schemathesis", "run", f"{http.base_url}openapi.json", "--seed", "0"]
    command += [
        "--header",
        f"Authorization: {http.headers['Authorization']}",
        "--max-examples",
        "15",
    ]
    command += [
        "--checks",
        "not_a_server_error,response_schema_conformance",
        "--exclude-path",
        "/v1/events",
    ]
    # The first request loads the models.
    command += ["--request-timeout", "60"]
    result = subprocess.run(
        [*command, "--phases", "fuzzing"], timeout=180, cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout


def test_on_redis_it_is_a_worker_and_reports_its_health(tmp_path):
    with (
        redis_at(tmp_path) as redis,
        web_server({"redis_url": redis.url}) as running,
        client_of(running) as http,
    ):
        http.post("/v1/publish", json={"type": "statement", "user": "ana", "text": "I love jazz."})
        wait_for(lambda: http.get("/v1/preferences?user=ana").json())
        redis.kill()
        assert (
            http.get("/health").status_code == http.get("/v1/history?user=ana").status_code == 503
        )
        redis.start()
        assert http.get("/health").json() == {"status": "ok"}
        running.process.terminate()
        assert running.process.wait(20) == 0


def test_a_large_request_is_served_and_checked_like_a_small_one(call):
    options = [{"label": f"Bag {n}", "attributes": {"price": n + 1}} for n in range(3000)]
    assert call("rank", text="the cheapest", options=options, k=1)[0]["option"]["label"] == "Bag 0"
    assert "duplicate" in call("rank", 422, text="a bag", options=options * 2)["message"]
