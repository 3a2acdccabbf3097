"""First and last revisions, as preference pairs."""

from collections.abc import Iterable
from typing import Any

from penchant.beliefs.memory import Memory
from penchant.domain.turns import TurnRecord
from penchant.language import prompts
from penchant.language.assistant import Brief


def revision_pairs(turns: Iterable[TurnRecord], memory: Memory) -> list[dict[str, Any]]:
    """The prompt is the one that `act` writes from, less what it remembers."""
    edits = sorted((e for e in memory.evidence.values() if e.source == "edit"), key=lambda e: e.at)
    last = {edit.turn_id: edit.text for edit in edits}
    pairs = []
    for turn in turns:
        if turn.text and (edited := last.get(turn.id)) and edited.strip() != turn.text.strip():
            system, user = Brief(turn, "", {}).messages(prompts.WRITE)
            pairs.append(
                {
                    "prompt": [_message("system", system), _message("user", user)],
                    "chosen": [_message("assistant", edited)],
                    "rejected": [_message("assistant", turn.text)],
                }
            )
    return pairs


def _message(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}
