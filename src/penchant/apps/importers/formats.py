"""The rows in each kind of file. A function takes one record, and raises if it cannot use it."""

from collections.abc import Iterator, Mapping
from typing import Any

from penchant import InvalidInputError

Rows = Iterator[dict[str, Any]]

CLICKS = {
    "user": ("user", "userid", "customer", "customerid"),
    "item": ("item", "itemid", "product", "productid", "movieid"),
    "rating": ("rating", "stars", "score"),
    "at": ("at", "timestamp", "date", "time", "createdat"),
    "shown": ("shown",),
    "request": ("request", "query"),
}
"""The headings that each column may have, in lower case and with only their letters."""
TIMES = ("at", "timestamp", "updated_at", "created_at")
CUSTOM_INSTRUCTIONS = ("about_user_message", "about_model_message")


def chat(record: Mapping[str, Any], user: str | None) -> Rows:
    if "mapping" in record:
        yield from _chatgpt(record, _owner(None, user))
        return
    if "role" not in record or "content" not in record:
        raise InvalidInputError("It needs user, role and content.")
    yield {
        "type": "message",
        "user": _owner(record.get("user", record.get("user_id")), user),
        "role": str(record["role"]).strip().lower(),
        "text": _text(record["content"]),
        "conversation": record.get("conversation") or "",
        "at": _time(record),
    }


def _chatgpt(conversation: Mapping[str, Any], user: object) -> Rows:
    """Only the branch that was last shown counts. The others were edited away."""
    nodes, name, branch = dict(conversation["mapping"]), conversation.get("current_node"), []
    name = name or next(reversed(nodes), None)
    while node := nodes.pop(name, None):
        branch.append(node.get("message") or {})
        name = node.get("parent")
    at = conversation.get("create_time")
    row = {"type": "message", "user": user, "conversation": str(at)}
    for message in filter(None, reversed(branch)):
        at, about = message.get("create_time") or at, message.get("metadata") or {}
        custom = about.get("user_context_message_data") or {}
        yield from (
            row | {"text": custom[k], "at": at} for k in CUSTOM_INSTRUCTIONS if custom.get(k)
        )
        role, text = message["author"]["role"], _text(message["content"].get("parts"))
        shown = not about.get("is_visually_hidden_from_conversation")
        if shown and role in ("user", "assistant") and message.get("recipient") in (None, "all"):
            yield row | {"role": role, "text": text, "at": at}


def rating(record: Mapping[str, str], scale: tuple[float, float]) -> Rows:
    try:
        stars = float(record.get("rating", "").replace(",", "."))
    except ValueError:
        raise InvalidInputError("Its rating is missing, or is not a number.") from None
    yield _click("rating", record) | {"rating": stars, "scale": scale}


def pick(record: Mapping[str, str]) -> Rows:
    shown = (name.strip() for name in record.get("shown", "").split("|"))
    yield _click("pick", record) | {"shown": [*filter(None, shown)]}


def _click(sort: str, record: Mapping[str, str]) -> dict[str, Any]:
    if "user" not in record or "item" not in record:
        raise InvalidInputError("It needs a user and an item.")
    return {"type": sort} | {k: record[k] for k in ("user", "item", "at", "request") if k in record}


def mem0(record: Mapping[str, Any], user: str | None) -> Rows:
    """An item of what `Memory.get_all` returns."""
    if not isinstance(record.get("memory"), str):
        raise InvalidInputError("It has no memory. Save what mem0's get_all returns.")
    if "assistant" in (record.get("role"), record.get("attributed_to")):
        raise InvalidInputError("It is of what the assistant said, and not the person.")
    owner = _owner(record.get("user_id"), user)
    yield {"type": "note", "user": owner, "text": record["memory"], "at": _time(record)}


def langmem(record: Mapping[str, Any], user: str | None, pattern: str | None) -> Rows:
    """An item of a LangGraph store. `pattern` is a namespace, such as "chat/{user}/facts"."""
    if "value" not in record or not isinstance(namespace := record.get("namespace"), list):
        raise InvalidInputError("It needs a namespace and a value. Save each item's dict().")
    if pattern:
        if len(parts := pattern.split("/")) != len(namespace) or any(
            part not in (given, "{user}", "*") for part, given in zip(parts, namespace, strict=True)
        ):
            raise InvalidInputError(f"Its namespace does not fit {pattern}.")
        owners = [namespace[parts.index("{user}")]]
    else:
        owners = [part for part in namespace if part != "memories"]
    if len(owners) > 1:
        raise InvalidInputError(
            "Its namespace has several parts. Name the person's with --pattern."
        )
    content = record["value"]
    while isinstance(content, Mapping) and content.keys() - {"kind"} == {"content"}:
        content = content["content"]
    owner = _owner(next(iter(owners), None), user)
    yield {"type": "note", "user": owner, "text": _sentences(content), "at": _time(record)}


def _sentences(content: object) -> str:
    """A memory with a schema of its own becomes a sentence for each field."""
    if isinstance(content, Mapping):
        if {"subject", "predicate", "object"} <= content.keys():
            triple = (str(content[part]) for part in ("subject", "predicate", "object"))
            return " ".join(triple).replace("_", " ")
        filled = ((name, one) for name, one in content.items() if one not in (None, "", [], {}))
        return " ".join(f"{k.replace('_', ' ')}: {_sentences(v).rstrip('.')}." for k, v in filled)
    return ", ".join(map(_sentences, content)) if isinstance(content, list) else str(content)


def _owner(own: object, given: str | None) -> object:
    """`--user` is for records that name nobody, so that it never merges two people."""
    if own in (None, "") and given is None:
        raise InvalidInputError("It does not say whose it is. Pass --user.")
    return given if own in (None, "") else own


def _time(record: Mapping[str, Any]) -> object:
    return next(filter(None, map(record.get, TIMES)), None)


def _text(content: object) -> str:
    """A message's content is text, or a list of parts of which some are."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content)))
    text = content.get("text") if isinstance(content, Mapping) else content
    return text if isinstance(text, str) else ""
