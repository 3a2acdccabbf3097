"""A mail assistant that learns from the edits made to its drafts.

python examples/mail_assistant.py                        # with a stand-in for the chat model
python examples/mail_assistant.py openai:gpt-4.1-mini
"""

import re
import sys
import tempfile

from langchain_core.messages import BaseMessage

from penchant import Penchant
from penchant.testing import ScriptedModel


def stand_in(messages: list[BaseMessage]) -> str:
    """Gushes, unless the rubric in its prompt says otherwise."""
    rubric, to = messages[0].text, re.findall(r"Tell (\w+) that (.+?)\"", messages[1].text)[0]
    greeting = "Hi" if "Open with" in rubric else "Dear"
    stop = "." if "no exclamation" in rubric else "!"
    return f"{greeting} {to[0]},\n\nGood news: {to[1]}{stop}\n\nBest,\nAna"


def as_ana_likes_it(draft: str) -> str:
    return re.sub(r"^Dear\b", "Hi", draft).replace("!", ".")


model = sys.argv[1] if sys.argv[1:] else ScriptedModel(replies=[stand_in] * 6)
with tempfile.TemporaryDirectory() as home, Penchant(home=home, assistant_model=model) as agent:
    for task in ("Tell Imke that the budget is approved", "Tell Kofi that the lease is signed"):
        turn = agent.request("ana", task, context={"to": "a colleague"}, max_questions=0)
        draft = turn.text or ""
        print(draft, *(f"[{'x' if m.passed else ' '}] {m.criterion}" for m in turn.marks), sep="\n")
        if (edited := as_ana_likes_it(draft)) != draft:
            learned = agent.feedback("ana", turn.id, edited=edited)
            print("Ana edits it. Learned:", *(one.text for one in learned.new))
        print()
