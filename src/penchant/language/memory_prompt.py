"""Remembered preferences as a block for a prompt: bounded, and quoted as data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from penchant.beliefs.memory import Memory
from penchant.domain.evidence import Stance
from penchant.domain.preferences import Preference
from penchant.domain.words import stems
from penchant.language import prompts
from penchant.language.prompts import clipped

LONGEST_BLOCK = 4_000
LONGEST_FIELD = 160
UNREAD_SHOWN = 3
LIMITS_QUOTED = 8

Lines = Mapping[int, tuple[Preference, str]]
"""Lines of a prompt, by the `id()` of the preference, which is kept so that it stays its own."""


@dataclass(frozen=True, kw_only=True)
class Recall:
    """The preferences that bear on a text. False if there is nothing to tell."""

    preferences: tuple[Preference, ...] = ()
    """Every hard limit, their standing instructions, and then the rest by relevance."""
    unread: tuple[str, ...] = ()
    """Words of theirs that have not been read yet."""
    criteria: tuple[Preference, ...] = ()
    """Their rubric in this context."""
    plan: tuple[str, ...] = ()
    """The steps that they take for such a task."""
    prompt: str = ""
    """All of it as a block for a prompt, of at most 4,000 characters."""

    def __bool__(self) -> bool:
        return bool(self.prompt)

    def __str__(self) -> str:
        return self.prompt


def lines_of(tastes: Iterable[Preference], memory: Memory, earlier: Lines) -> Lines:
    return {id(one): earlier.get(id(one)) or (one, _line(one, memory)) for one in tastes}


def briefed(found: Recall, memory: Memory, ready: Lines) -> Recall:
    """`found` with its prompt."""
    preferences, unread = found.preferences, found.unread
    limits = [one for one in preferences if one.stance.firm]
    lines = [_line(one, memory, quoted=len(limits) <= LIMITS_QUOTED) for one in limits]
    lines += [prompts.data(said=clipped(one, 2 * LONGEST_FIELD)) for one in unread[-UNREAD_SHOWN:]]
    rest: dict[bool, list[str]] = {True: [], False: []}
    for one in preferences[len(limits) :]:
        line = ready[id(one)][1] if id(one) in ready else _line(one, memory)
        rest[one.stance is Stance.INSTRUCTION].append(line)
    steps = [clipped(one, LONGEST_FIELD) for one in found.plan[:8]]
    styles = [prompts.data(usual_steps=steps)] if steps else []
    styles += [prompts.data(style=one.text) for one in found.criteria]
    # In turns, so that a long list of one sort does not crowd out the other.
    lines += filter(None, chain.from_iterable(zip_longest(*rest.values(), styles)))
    room, kept = LONGEST_BLOCK - len(prompts.MEMORY) - 100, []
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            break
        kept.append(line)
    if len(kept) < len(limits):
        kept.append(prompts.data(hard_limits_not_shown=len(limits) - len(kept)))
    block = "\n".join([prompts.MEMORY, "<preferences>", *kept, "</preferences>"]) if kept else ""
    return replace(found, prompt=block)


def _line(preference: Preference, memory: Memory, *, quoted: bool = True) -> str:
    latest = memory.evidence[preference.evidence_ids[-1]]
    if preference.stance.verbatim:
        name = "fact" if preference.stance is Stance.FACT else "standing_instruction"
        words = {name: clipped(preference.text, 2 * LONGEST_FIELD), "for": preference.scope}
        # Their whole sentence may hold something else that has since been replaced.
        told = [claim for claim in latest.claims if not claim.part_of]
        if len(told) == 1 and len(stems(told[0].quote)) > len(stems(preference.text)):
            words["said"] = clipped(told[0].quote, 2 * LONGEST_FIELD)
        return prompts.data(**words, until=preference.until and f"{preference.until:%Y-%m-%d}")
    about = (c.quote for c in latest.claims if stems(c.subject) == stems(preference.value))
    fields = {
        "hard_limit" if preference.stance.firm else "preference": preference.text,
        "for": preference.scope or preference.kind,
        "said": next(about, latest.quote)
        if quoted and latest.source not in ("setting", "note")
        else None,
    }
    return prompts.data(
        **{
            k: clipped(v, LONGEST_FIELD * (2 if latest.source == "note" else 1))
            for k, v in fields.items()
            if v
        }
    )
