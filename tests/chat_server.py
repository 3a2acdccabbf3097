"""An OpenAI-compatible server on loopback that gives scripted replies."""

import json
import threading
import time
import uuid
from collections import defaultdict
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    content: str | None = None
    status: int = 200
    finish: str = "stop"
    refusal: str | None = None
    until: threading.Event | None = None
    tool_calls: list | None = None


def taste(quote, subject, stance="liked", when="", lasting=True, about="", until=""):
    said = {"quote": quote, "subject": subject, "stance": stance, "lasting": lasting}
    return said | {"when": when, "about": about, "until": until}


def reading(*tastes, flags=()):
    return {"tastes": list(tastes), "flags": list(flags)}


def doubt(question="", *choices, matter="tone"):
    return {"matter": matter, "question": question, "choices": list(choices)}


def lessons(*new, dropped=(), steps=()):
    return {"new": list(new), "dropped": list(dropped), "steps": list(steps)}


class ChatServer(ThreadingHTTPServer):
    """Replies are queued by the name of the schema asked for, or "text". The last one repeats."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = defaultdict(list)
        self.headers = []
        self.replies = {"reading": [reading()], "doubt": [doubt()], "text": ["Done."]}
        self.script(verdicts=[every("unrelated")], review=[every("")], marks=[every(True)])
        self.script(lessons=[lessons()], rules=[{"rules": []}])
        self.latency = 0
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def script(self, **replies):
        self.replies |= replies

    @property
    def calls(self):
        return sum(map(len, self.requests.values()))

    def prompt(self, kind, index=-1):
        return [message["content"] for message in self.requests[kind][index]["messages"]]

    def handle_error(self, request, client_address):
        """A client that timed out has hung up."""


def every(answer):
    return lambda body: dict.fromkeys(schema_of(body)["schema"]["properties"], answer)


def verdicts(**by_word):
    """The verdict of each thing that has one of these words in it."""

    def reply(body):
        entries = map(json.loads, body["messages"][-1]["content"].splitlines())
        return {
            number: next((v for word, v in by_word.items() if word in thing), "unrelated")
            for entry in entries
            for number, thing in entry["things"].items()
        }

    return reply


def schema_of(body):
    return body.get("response_format", {}).get("json_schema", {})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        kind = schema_of(body).get("name", "text")
        self.server.requests[kind].append(body)
        self.server.headers.append(dict(self.headers))
        queue = self.server.replies[kind]
        reply = queue.pop(0) if len(queue) > 1 else queue[0]
        reply = reply(body) if callable(reply) else reply
        if not isinstance(reply, Reply):
            reply = Reply(reply if isinstance(reply, str) else json.dumps(reply))
        time.sleep(self.server.latency)
        if reply.until:
            reply.until.wait(20)
        self.send_response(reply.status)
        self.send_header("retry-after-ms", "1")
        streaming = body.get("stream") and reply.status == 200
        self.send_header("Content-Type", "text/event-stream" if streaming else "application/json")
        self.end_headers()
        self.wfile.write((self._events(reply) if streaming else self._whole(reply)).encode())

    def _whole(self, reply):
        if reply.status != 200:
            return json.dumps({"error": {"message": "scripted failure"}})
        message = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
        message["tool_calls"] = reply.tool_calls
        return _envelope("chat.completion", message=message, finish_reason=reply.finish)

    def _events(self, reply):
        words = (reply.content or "").replace(" ", " \0").split("\0")
        deltas = [{"delta": {"role": "assistant", "content": word}} for word in words]
        deltas.append({"delta": {"refusal": reply.refusal}, "finish_reason": reply.finish})
        events = [*(_envelope("chat.completion.chunk", **delta) for delta in deltas), "[DONE]"]
        return "".join(f"data: {event}\n\n" for event in events)

    def log_message(self, *_):
        pass


def _envelope(sort, **choice):
    choices = [{"index": 0, **choice}]
    return json.dumps(
        {"id": uuid.uuid4().hex, "object": sort, "created": 0, "model": "m", "choices": choices}
        | {"usage": {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}}
    )
