"""Add what Penchant knows to one model call. None of it is saved in the host's messages."""

from typing import Any

from anyio import fail_after
from langchain.agents.middleware import ModelRequest
from langchain_core.messages import AIMessage

from penchant.domain.evidence import Occasion
from penchant.language import prompts
from penchant.language.memory_prompt import Recall
from penchant.middleware.briefs import Brief, Conversation
from penchant.middleware.questions import ask_preference
from penchant.middleware.run import Run, facts_of, user_of
from penchant.middleware.speakers import spoken, text_of
from penchant.pipeline.forget import current
from penchant.pipeline.recall import recall
from penchant.runtime.engine import Engine

RECALL_SECONDS = 15
FOLLOW_UP_LENGTH = 40
"""A message this short ("Yes, book it") is about whatever the one before it was."""


class Prompt:
    """One call's prompt. If `load` fails, it has only what the run itself knows."""

    def __init__(self, engine: Engine, run: Run, request: ModelRequest[Any]) -> None:
        self._engine, self._run, self._request = engine, run, request
        self._user = user_of(request.runtime.context)
        self._key: str | None = None
        self._conversation: Conversation | None = None
        self._stored: dict[str, str] = {}
        self._brief = Brief()
        self._maybe_meant: list[str] = []
        self.recalled = Recall()

    async def load(self, *, writing: bool) -> None:
        run, services, messages = self._run, self._engine.services, self._request.messages
        if len(topic := run["request"]) < FOLLOW_UP_LENGTH:
            topic = " ".join([topic, *(text_of(one)[:300] for one in spoken(messages)[-2:-1])])
        context = facts_of(self._request.runtime.context)
        with fail_after(RECALL_SECONDS):
            async with self._engine.user_lock(self._user, wait=0):
                person = await services.people.load(self._user)
                conversation = Conversation(messages, person.key)
                if ids := conversation.ids:
                    self._stored = {one: person.briefs[one] for one in ids if one in person.briefs}
                    self._stored |= await services.ledger.briefs(self._user, ids)
                self._key, self._conversation = person.key, conversation
                self.recalled = await recall(
                    person,
                    Occasion(request=topic, options=(), context=context),
                    services,
                    cited=run["cited"],
                    in_hand=run["heard"],
                    writing=writing,
                )
                if unclear := run.get("maybe_meant"):
                    texts = {one.id: one.text for one in await current(self._user, services)}
                    self._maybe_meant = [texts[one] for one in unclear if one in texts]

    def request(self, *, asking: bool) -> ModelRequest[Any]:
        request, run, memory = self._request, self._run, self.recalled.prompt
        if run["answers"]:
            answered = prompts.data(answers=dict(run["answers"].values()))
            memory += f"\nThey have just answered these questions, as data: {answered}"
        if self._maybe_meant:
            memory += f"\n{prompts.ASK_WHAT_TO_FORGET} {prompts.data(held=self._maybe_meant)}"
        conversation = self._conversation or Conversation(request.messages, None)
        messages, self._brief = conversation.briefed(self._stored, run["notes"], memory.strip())
        own = [tool for tool in request.tools if tool is not ask_preference]
        calls_tools = own or (getattr(request.model, "profile", None) or {}).get("tool_calling")
        tools = request.tools if asking and calls_tools else own
        return request.override(messages=messages, tools=tools)

    async def save(self, reply: AIMessage, detour: list[str]) -> None:
        """Keep the brief for later calls, unless something was forgotten while the model wrote."""
        if self._conversation is None:
            return
        body = self._brief.model_copy(update={"detour": detour}).model_dump_json()
        briefs, services = (
            dict.fromkeys(self._conversation.ids_of(reply), body),
            self._engine.services,
        )
        async with self._engine.user_lock(self._user, wait=0):
            if (person := await services.people.load(self._user)).key != self._key:
                return
            if person.key and person.key == self._run["person"]:
                await services.ledger.save_briefs(self._user, briefs, self._run.get("expires"))
            else:
                person.briefs.update(briefs)
