"""Remembered preferences as a block for a prompt: bounded, and quoted as data."""

from collections.abc import Sequence
from dataclasses import dataclass

from penchant.beliefs.memory import Memory
from penchant.beliefs.preferences import Preference
from penchant.beliefs.words import stems
from penchant.language import prompts
from penchant.language.prompts import clipped

LONGEST_BLOCK = 4_000
LONGEST_FIELD = 160
UNREAD_SHOWN = 3
LIMITS_QUOTED = 8


@dataclass(frozen=True, kw_only=True)
class Recall:
    """The preferences that bear on a text. False if there is nothing to tell."""

    preferences: tuple[Preference, ...] = ()
    """Every hard limit, then the rest by relevance."""
    unread: tuple[str, ...] = ()
    """Words of theirs that have not been read yet."""
    prompt: str = ""
    """Both as a block for a system prompt, of at most 4,000 characters."""

    def __bool__(self) -> bool:
        return bool(self.prompt)

    def __str__(self) -> str:
        return self.prompt


def briefing(preferences: Sequence[Preference], unread: Sequence[str], memory: Memory) -> Recall:
    limits = [one for one in preferences if one.stance.firm]
    lines = [_line(one, memory, quoted=len(limits) <= LIMITS_QUOTED) for one in limits]
    lines += [prompts.data(said=clipped(one, 2 * LONGEST_FIELD)) for one in unread[-UNREAD_SHOWN:]]
    lines += [_line(one, memory, quoted=True) for one in preferences if not one.stance.firm]
    room, kept = LONGEST_BLOCK - len(prompts.MEMORY) - 100, []
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            break
        kept.append(line)
    if len(kept) < len(limits):
        kept.append(prompts.data(hard_limits_not_shown=len(limits) - len(kept)))
    block = "\n".join([prompts.MEMORY, "<preferences>", *kept, "</preferences>"]) if kept else ""
    return Recall(preferences=tuple(preferences), unread=tuple(unread), prompt=block)


def _line(preference: Preference, memory: Memory, *, quoted: bool) -> str:
    latest = memory.evidence[preference.evidence_ids[-1]]
    about = (c.quote for c in latest.claims if stems(c.subject) == stems(preference.value))
    fields = {
        "hard_limit" if preference.stance.firm else "preference": preference.text,
        "for": preference.scope or preference.kind,
        "said": next(about, latest.quote) if quoted and latest.source != "setting" else None,
    }
    return prompts.data(**{k: clipped(v, LONGEST_FIELD) for k, v in fields.items() if v})
