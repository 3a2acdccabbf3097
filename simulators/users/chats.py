"""Real people's chats: LAPS, and dialogues with a speaker and a text on each line."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from penchant.errors import InvalidInputError
from penchant.runtime.files import read_text
from penchant.simulators.files import MAX_BYTES, load_json

Split = Literal["training", "practice", "held out"]
SPLITS: tuple[Split, ...] = ("held out",) * 5 + ("practice",) * 2 + ("training",) * 13
"""Each person falls in one of twenty places, by a hash of their id."""


class Message(NamedTuple):
    text: str
    asked: str
    """The assistant's message before it."""

    @property
    def key(self) -> str:
        """A hash by which a label can point at the message."""
        return _digest(json.dumps([self.asked, self.text]))


class Session(NamedTuple):
    person: str
    messages: list[Message]
    confirmed: dict[str, list[str]]
    """The preferences that the person confirmed afterwards, by their sort."""

    @property
    def split(self) -> Split:
        return SPLITS[int(_digest(self.person), 16) % len(SPLITS)]


class _Turn(BaseModel):
    role: str
    message: str


class _Session(BaseModel):
    dialogue: list[_Turn]
    preferences: dict[str, list[str]]


class _Worker(BaseModel):
    worker_id: str
    sessions: list[_Session]


def read_laps(path: Path) -> Iterator[Session]:
    """From one of its JSON files, or a folder of them."""
    if not (files := sorted(path.glob("*.json")) if path.is_dir() else [path]):
        raise InvalidInputError(f"{path} holds none of LAPS's JSON files.")
    for worker in (worker for file in files for worker in load_json(file, list[_Worker])):
        for session in worker.sessions:
            turns = [(turn.role == "User", turn.message) for turn in session.dialogue]
            yield Session(worker.worker_id, _messages(turns), session.preferences)


def read_dialogues(file: Path) -> Iterator[Session]:
    """A blank line ends a dialogue. Each is taken for another person's."""
    turns: list[tuple[bool, str]] = []
    for number, line in enumerate([*re.split(r"\r\n?|\n", read_text(file, MAX_BYTES)), ""], 1):
        speaker, text = f"{line}\t".split("\t")[:2]
        if (speaker := speaker.strip().upper()) in ("USER", "SYSTEM"):
            # A line of ratings closes each dialogue.
            turns += [] if text == "OVERALL" else [(speaker == "USER", text)]
        elif line.strip():
            raise InvalidInputError(f"{file}, line {number}: expected USER or SYSTEM, and a tab.")
        elif turns:
            messages, turns = _messages(turns), []
            yield Session(_digest(json.dumps(messages)), messages, {})


def _messages(turns: list[tuple[bool, str]]) -> list[Message]:
    messages, asked = [], ""
    for is_user, text in turns:
        if not is_user:
            asked = text
        elif text.strip():
            messages.append(Message(text, asked))
    return messages


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
