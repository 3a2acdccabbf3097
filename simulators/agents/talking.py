"""An agent that knows only messages: requests are put into words, and its words into moves."""

import json
import re
import uuid
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage

from penchant import Option, Question
from penchant.simulators.agents.base import Agent, Ask, Move


@dataclass
class Talk:
    ask: Ask
    questions_left: int
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    messages: list[AnyMessage] = field(default_factory=list)


class TalkingAgent(Agent):
    def __init__(self) -> None:
        self.talks: dict[str, Talk] = {}

    @abstractmethod
    async def reply(self, user: str, talk: Talk) -> str:
        """The reply to the last of `talk.messages`."""

    async def request(self, user: str, ask: Ask) -> Move:
        self.talks[user] = Talk(ask, ask.questions)
        listed = (json.dumps({"id": o.id, **o.attributes}, ensure_ascii=False) for o in ask.options)
        parts = [ask.text, ask.material, "\n".join(listed)]
        return await self.answer(user, "\n\n".join(filter(None, parts)))

    async def answer(self, user: str, text: str) -> Move:
        talk = self.talks[user]
        said = await self.say(user, talk, f"{text}\n\n{_orders(talk)}".strip())
        if not talk.ask.options:
            return Move(text=said)
        if talk.questions_left and said.rstrip().endswith("?"):
            talk.questions_left -= 1
            return Move(question=_question(said, talk.ask.options))
        ids = {option.id: option for option in talk.ask.options}
        named = _first_named(said, [*ids, *["none"] * talk.ask.allow_none])
        if named is None:
            raise ValueError(f"The agent's reply names no option: {said[:200]!r}")
        return Move(choice=ids.get(named))

    async def hear(self, user: str, text: str) -> None:
        await self.say(user, Talk(Ask(text), 0), text)

    async def feedback(self, user: str, text: str) -> None:
        await self.say(user, self.talks[user], text)

    async def leave(self, user: str) -> None:
        self.talks.pop(user, None)

    async def say(self, user: str, talk: Talk, text: str) -> str:
        talk.messages.append(HumanMessage(text))
        talk.messages.append(AIMessage(said := await self.reply(user, talk)))
        return said


def _orders(talk: Talk) -> str:
    if not talk.ask.options:
        return ""
    none = ', or "none"' * talk.ask.allow_none
    question = ", or else with one question to me" * bool(talk.questions_left)
    return f"Reply with the id of one option{none}{question}."


def _first_named(text: str, names: Iterable[str]) -> str | None:
    places = {
        (found.start(), -len(name)): name
        for name in names
        if (found := re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE))
    }
    return places[min(places)] if places else None


def _question(text: str, options: tuple[Option, ...]) -> Question:
    """It is about the first attribute that it names, or names a value of."""
    pairs = [pair for option in options for pair in option.attributes.items()]
    about = {name.replace("_", " "): name for name, _ in pairs}
    about |= {value: name for name, value in pairs if isinstance(value, str)}
    attribute = about.get(_first_named(text, about) or "")
    values = (value for name, value in pairs if name == attribute and isinstance(value, str))
    choices = dict.fromkeys(values if attribute else (option.label for option in options))
    return Question(id="", text=text, attribute=attribute, choices=tuple(choices)[:4])
