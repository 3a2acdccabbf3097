"""A loopback server that speaks five providers' protocols, and refuses what their rules forbid."""

import hashlib
import json
import threading
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from langchain.chat_models import init_chat_model

NAMES = ("openai", "responses", "anthropic", "gemini", "ollama")
UNFORCEABLE = "claude-sonnet-5-6"


@dataclass
class Says:
    """A reply: text, a call of a tool, or data in whichever structured form was asked for."""

    text: str = ""
    tool: str | None = None
    data: dict | None = None
    stop: str | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class Refused(Exception):
    pass


def require(condition, rule):
    if not condition:
        raise Refused(rule)


def parts_of(schema):
    if isinstance(schema, dict):
        yield schema
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from parts_of(part)


def check_strict(schema):
    for part in parts_of(schema):
        require("enum" not in part or "type" in part, "an enum needs a type")
        if part.get("type") == "object":
            require(part.get("additionalProperties") is False, "additionalProperties must be false")
            require({*part["required"]} == {*part["properties"]}, "every field must be required")


def as_asked(says, schema, tools):
    """The text and the tool call that carry a reply."""
    if says.data is None or says.tool:
        return says.text, says.tool
    return ("", tools[-1]) if tools and not schema else (json.dumps(says.data), None)


def openai(server, body, says):
    schema = body.get("response_format", {}).get("json_schema")
    require(not schema or "json_schema" in server.offers, "This response_format is unavailable")
    require("tools" not in body or "tools" in server.offers, "This model does not support tools")
    require("system" not in [m["role"] for m in body["messages"][1:]], "only one system message")
    check_strict(schema and schema.get("strict") and schema["schema"])
    text, tool = as_asked(says, schema, [one["function"]["name"] for one in body.get("tools", ())])
    message = {"role": "assistant", "content": text}
    if tool:
        function = {"name": tool, "arguments": json.dumps(says.data)}
        message["tool_calls"] = [{"id": says.id, "type": "function", "function": function}]
    choice = {"index": 0, "message": message, "finish_reason": says.stop or "stop"}
    return {"id": says.id, "object": "chat.completion", "model": "m", "choices": [choice]}


def responses(server, body, says):
    schema = body.get("text", {}).get("format", {}).get("schema")
    check_strict(schema)
    text, tool = as_asked(says, schema, [one["name"] for one in body.get("tools", ())])
    content = [{"type": "output_text", "text": text, "annotations": []}]
    item = {"type": "message", "id": f"msg_{says.id}", "role": "assistant", "content": content}
    if tool:
        item = {"type": "function_call", "id": f"fc_{says.id}", "call_id": says.id, "name": tool}
        item["arguments"] = json.dumps(says.data)
    reply = {"id": f"resp_{says.id}", "object": "response", "created_at": 0, "model": "m"}
    return reply | {"status": says.stop or "completed", "output": [item], "tools": []}


def anthropic(server, body, says):
    def signature(count):
        prefix = body.get("system"), body.get("tools"), body["messages"][:count]
        return hashlib.sha256(json.dumps(prefix).encode()).hexdigest()

    for place, message in enumerate(body["messages"]):
        for block in (block for block in parts_of(message) if block.get("type") == "thinking"):
            require(block["signature"] == signature(place), "the prompt before a thought changed")
    forced = body.get("tool_choice", {}).get("type") in ("tool", "any")
    require(not (forced and body["model"] == UNFORCEABLE), "tool_choice is not supported")
    schema = body.get("output_config", {}).get("format", {}).get("schema")
    require(not any(p.keys() & {"maxLength", "maxItems"} for p in parts_of(schema)), "a bound")
    text, tool = as_asked(says, schema, [one["name"] for one in body.get("tools", ()) if forced])
    if says.data is not None and not (tool or schema or "schema" in str(body.get("system"))):
        text = "I would rather tell you in prose."
    block = {"type": "tool_use", "id": f"toolu_{says.id}", "name": tool, "input": says.data}
    thought = {"type": "thinking", "thinking": "Hm.", "signature": signature(None)}
    return {
        "id": says.id,
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": [thought, block if tool else {"type": "text", "text": text}],
        "stop_reason": says.stop or ("tool_use" if tool else "end_turn"),
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def gemini(server, body, says):
    calls = (part for part in parts_of(body["contents"]) if "functionCall" in part)
    require(all(call.get("thoughtSignature") for call in calls), "a call lacks its signature")
    schema = body.get("generationConfig", {}).get("responseJsonSchema")
    tools = [f["name"] for one in body.get("tools", ()) for f in one["functionDeclarations"]]
    text, tool = as_asked(says, schema, tools)
    call = {"functionCall": {"name": tool, "args": says.data}, "thoughtSignature": "c2lnbmVk"}
    content = {"role": "model", "parts": [call if tool else {"text": text}]}
    return {"candidates": [{"content": content, "finishReason": says.stop or "STOP"}]}


def ollama(server, body, says):
    tools = [one["function"]["name"] for one in body.get("tools") or ()]
    text, tool = as_asked(says, body.get("format"), tools)
    message = {"role": "assistant", "content": text}
    if tool:
        message["tool_calls"] = [{"function": {"name": tool, "arguments": says.data}}]
    return {"model": "m", "message": message, "done": True, "done_reason": says.stop or "stop"}


PROTOCOLS = {
    "/chat/completions": openai,
    "/responses": responses,
    "/messages": anthropic,
    ":generateContent": gemini,
    "/api/chat": ollama,
}


class Provider(ThreadingHTTPServer):
    """It gives `replies` in order, and the last one repeats."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.bodies, self.refusals = [Says("Done.")], [], []
        self.offers = {"json_schema", "tools"}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def model(self, name):
        """The provider's own client, pointed at this server."""
        if name == "ollama":
            return init_chat_model("ollama:small", base_url=self.url)
        known = {"anthropic": f"anthropic:{UNFORCEABLE}", "gemini": "google_genai:gemini-3-pro"}
        more = {"use_responses_api": True} if name == "responses" else {}
        named = known.get(name, "openai:small")
        return init_chat_model(named, base_url=self.url, api_key="x", max_retries=0, **more)

    def prompts(self):
        """Each request as its fixed part and its messages."""
        for body in self.bodies:
            fixed = [body.get(part) for part in ("system", "systemInstruction", "tools")]
            yield [fixed, *next(body[k] for k in ("messages", "input", "contents") if k in body)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, path = self.server, self.path.partition("?")[0]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        protocol = next(one for end, one in PROTOCOLS.items() if path.endswith(end))
        try:
            status, reply = 200, protocol(server, body, server.replies[0])
            server.bodies.append(body)
            server.replies = server.replies[1:] or server.replies
        except Refused as rule:
            server.refusals.append(str(rule))
            status, reply = 400, {"error": {"code": 400, "message": str(rule)}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode() + b"\n")

    def log_message(self, *_):
        pass
