"""Which preferences a person means when they ask, in words, to have something forgotten."""

import re
from collections.abc import Sequence
from dataclasses import replace

from penchant.beliefs.erasure import reworded
from penchant.beliefs.memory import Memory
from penchant.beliefs.statements import Said
from penchant.domain.evidence import OPENINGS, SPOKEN, Evidence
from penchant.domain.preferences import Preference
from penchant.domain.turns import TurnRecord
from penchant.domain.words import stem, stems
from penchant.language.readers.base import Reading
from penchant.language.readers.thresholds import THRESHOLDS
from penchant.language.requests.lexicon import telling_stems
from penchant.pipeline.forget import current
from penchant.pipeline.services import Services
from penchant.pipeline.topics import RIVALS_READ, ending, sentence_of

POINTING = set(map(stem, "said told mentioned typed wrote last previous message bit part".split()))  # noqa: SIM905
COMMAND = re.compile(
    r"\s*(?:please\W+)?(?:forget|erase|delete)(?: that| about)?\b(.{1,1000})", re.IGNORECASE
)
OFFERED = 3
SITTING = 600
"""For how many seconds a message has just been said."""
EVERYTHING = {stem("everything"), "all"}
"""One misread sentence must not erase a whole person, so only `forget` does that."""


async def as_command(reading: Reading, user: str, services: Services) -> Reading:
    """ "Forget" and then the text of a preference needs no model, and says nothing else."""
    command = COMMAND.fullmatch(reading.text)
    if command and _with_text(command[1], await current(user, services)):
        return Reading(text=reading.text, forgets=(command[1],))
    return reading


def _with_text(words: str, held: Sequence[Preference]) -> list[Preference]:
    return [one for one in held if stems(one.text) == stems(words)]


async def asked_for(
    asking: Evidence,
    targets: Sequence[str],
    held: Sequence[Preference],
    memory: Memory,
    turns: Sequence[TurnRecord],
    services: Services,
) -> tuple[list[Preference], Evidence]:
    """What to erase, and what is then left to store of the message that asked."""
    found = {
        one.id: one
        for words in targets
        for one in await _meant(words, asking, held, memory, turns, services)
    }
    limits = [one for one in found.values() if one.stance.firm and not _is_vow(one, memory)]
    endings = (ending(limit.value, limit.about, asking) for limit in limits)
    rest = replace(asking, claims=(*asking.claims, *endings))
    gone = [one for one in found.values() if one not in limits]
    if gone:
        # Its id stays, so that the same event cannot erase something else if it comes again.
        rest = reworded(rest, list(rest.claims), ()) or replace(rest, text=None, asked="")
    return gone, rest


async def maybe_meant(
    asking: Evidence,
    held: Sequence[Preference],
    memory: Memory,
    turns: Sequence[TurnRecord],
    services: Services,
) -> tuple[Preference, ...]:
    """What to ask about when the words match nothing: what was just said, and then the likest."""
    last = _just_said(asking, memory, turns)
    alike = await _by_likeness(asking.quote, held, memory, services)
    return tuple(sorted(alike, key=lambda one: last not in one.evidence_ids)[:OFFERED])


async def _meant(
    words: str,
    asking: Evidence,
    held: Sequence[Preference],
    memory: Memory,
    turns: Sequence[TurnRecord],
    services: Services,
) -> list[Preference]:
    """The preferences that `words` name, or else the one that the reader takes them for."""
    if quoted := _with_text(words, held):
        return quoted
    telling = telling_stems(words) - POINTING - EVERYTHING
    if not telling:
        last = _just_said(asking, memory, turns) if EVERYTHING.isdisjoint(stems(words)) else None
        return [one for one in held if last in one.evidence_ids]
    named = [
        one
        for one in held
        if (own := telling_stems(one.value)) and (own <= telling or telling <= own)
        if not one.about or not telling.isdisjoint(stems(one.about)) or telling <= own
    ]
    if named or not held:
        return named
    alike = await _by_likeness(words, held, memory, services)
    nearest = [*alike][:RIVALS_READ]
    names = telling_stems(" ".join(word for word in words.split()[1:] if word.istitle()))
    likest, cutoffs = nearest[0], services.embedder.cutoffs
    likeness = alike[likest]
    if likeness > cutoffs.same_value and not names.isdisjoint(stems(likest.value)):
        return [likest]
    pairs = [(_sentence(one, memory), asking.quote) for one in nearest]
    chances = dict(zip(nearest, await services.local_reader.replaces(pairs), strict=True))
    best = max(chances, key=chances.__getitem__)
    if chances[best] > THRESHOLDS.replaces:
        return [best]
    is_last = _just_said(asking, memory, turns) in likest.evidence_ids
    return [likest] if is_last and likeness > cutoffs.same_topic else []


async def _by_likeness(
    words: str, held: Sequence[Preference], memory: Memory, services: Services
) -> dict[Preference, float]:
    """How like `words` each preference is, the likest first."""
    sentences = {one: _sentence(one, memory) for one in held}
    vectors = await services.embedder.embed([words, *sentences.values()])
    alike = {one: float(vectors[words] @ vectors[text]) for one, text in sentences.items()}
    return dict(sorted(alike.items(), key=lambda pair: -pair[1]))


def _said(preference: Preference, memory: Memory) -> list[Said]:
    """The claims behind a preference."""
    behind = (memory.evidence[name] for name in preference.evidence_ids)
    return [Said(c, one) for one in behind for c in one.claims if c.subject == preference.value]


def _sentence(preference: Preference, memory: Memory) -> str:
    if said := _said(preference, memory):
        return sentence_of(said[0])
    return f"{OPENINGS.get(preference.stance, '')}{preference.value}"


def _just_said(asking: Evidence, memory: Memory, turns: Sequence[TurnRecord]) -> str | None:
    """The id of their previous message, if it was lately and nothing has come between."""
    last = memory.in_order[-1] if memory.in_order else None
    if last is None or last.source not in SPOKEN or asking.at - last.at > SITTING:
        return None
    since = (turn.occasion.request for turn in turns if last.at < turn.at < asking.at)
    return last.id if all(request.strip() == last.quote.strip() for request in since) else None


def _is_vow(limit: Preference, memory: Memory) -> bool:
    return all(claim.by_choice for claim, _ in _said(limit, memory) if claim.stance.firm)
