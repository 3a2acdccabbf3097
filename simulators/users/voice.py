"""The two forms of a simulated user: a script, or a chat model that plays the part."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

REWORD = """\
You play a person who is talking to an assistant. Reply to what you "heard" with all of "meaning" \
and nothing more, in your own everyday words. Give only what you say."""


@dataclass(frozen=True)
class Voice:
    model: "BaseChatModel | None" = None

    def play(self, part: str, **facts: object) -> str | None:
        """What the model says in this part. None where there is no model, and a script speaks."""
        if self.model is None:
            return None
        # Shown one JSON object, a small model writes another.
        lines = (f"{name}: {json.dumps(fact, ensure_ascii=False)}" for name, fact in facts.items())
        messages = [
            ("system", part),
            ("user", "\n".join([*lines, "", "Now reply, in plain words."])),
        ]
        return str(self.model.invoke(messages).text).strip()

    def reword(self, scripted: str, heard: str) -> str:
        return self.play(REWORD, heard=heard, meaning=scripted) or scripted
