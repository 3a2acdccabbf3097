"""The chat model that faces the person: it finds what is unclear in a request, and writes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from penchant.beliefs.asking import MAX_CHOICES
from penchant.domain.drafts import Draft
from penchant.domain.turns import TurnRecord
from penchant.domain.words import folded
from penchant.errors import UnstructuredError
from penchant.language import prompts
from penchant.language.chat import Chat, OnToken
from penchant.language.shapes import clipped_at, list_of, shape

DOUBT = shape(
    "doubt",
    matter=clipped_at(40),
    question=clipped_at(200),
    choices=list_of(clipped_at(60), MAX_CHOICES),
)
MATERIAL_SAMPLE = 1_000


class Doubt(NamedTuple):
    matter: str
    question: str
    choices: tuple[str, ...]


class Brief(NamedTuple):
    """What the assistant has in hand."""

    turn: TurnRecord
    memory: str
    answers: Mapping[str, str]

    def messages(self, task: str, **more: object) -> tuple[str, str]:
        occasion = self.turn.occasion
        facts = {"request": occasion.request, "context": occasion.context, "answers": self.answers}
        return f"{task}\n\n{self.memory}".strip(), prompts.data(**facts, **more)


class Assistant:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    async def doubt(self, brief: Brief) -> Doubt | None:
        sample = (brief.turn.material or "")[:MATERIAL_SAMPLE]
        messages = brief.messages(prompts.FIND_DOUBT, material=sample)
        try:
            reply = await self._chat.fill(DOUBT, *messages)
        except UnstructuredError:
            return None
        choices = distinct(reply.choices)[:MAX_CHOICES]
        if len(choices) < 2 or not reply.question.strip():
            return None
        return Doubt(reply.matter.strip(), reply.question.strip(), choices)

    async def write(self, brief: Brief, last: Draft | None, on_token: OnToken | None) -> str:
        again = {"last_draft": last.text, "faults": last.faults} if last else {}
        messages = brief.messages(prompts.WRITE, material=brief.turn.material, **again)
        return await self._chat.write(*messages, on_token)


def distinct(choices: Sequence[str]) -> tuple[str, ...]:
    """A model's choices, less blanks and repeats."""
    return tuple({folded(one): one.strip() for one in choices if one.strip()}.values())
