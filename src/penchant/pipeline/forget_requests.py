"""Which preferences a person means when they ask, in words, to have something forgotten."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from penchant.beliefs.erasure import reworded
from penchant.beliefs.memory import Memory
from penchant.beliefs.statements import Said
from penchant.domain.evidence import OPENINGS, SPOKEN, Claim, Evidence
from penchant.domain.preferences import Preference
from penchant.domain.turns import TurnRecord
from penchant.domain.words import stem, stems
from penchant.language.readers.base import Reading
from penchant.language.readers.claims import QUOTE
from penchant.language.readers.passages import SENTENCE_END
from penchant.language.readers.thresholds import THRESHOLDS
from penchant.language.requests.lexicon import telling_stems
from penchant.pipeline.forget import current
from penchant.pipeline.read import as_statement
from penchant.pipeline.services import Services
from penchant.pipeline.topics import RIVALS_READ, ending, restated, sentence_of
from penchant.stores.people import Person

OF_MEMORY = re.compile(
    r"\b(?:forg[eo]t|eras|delet|wip[ei]|remov|scrub|purg|expung|discard|unlearn|pretend|strike"
    r"|memor|record|retain|(?:\w+n'?t|not|never|stop) (?:\w+ )?(?:keep|stor|sav|hold|remember))",
    re.IGNORECASE,
)
"""Words that make a message worth weighing, though the reader marked no wish to forget in it."""
COMMAND = re.compile(r"\s*(?:please\W+)?(?:forget|erase|delete)\b(.{1,1000})", re.IGNORECASE)
POINTING = set(map(stem, "said told mentioned typed wrote last previous message bit part".split()))  # noqa: SIM905
EVERYTHING = {stem("everything"), "all"}
"""One misread sentence must not erase a whole person, so only `forget` does that."""
MOST_NAMED = 8
"""How many of the preferences that a message names are weighed against it."""
OFFERED = 3
"""How many preferences are put to the person when their wish is unclear."""
SITTING = 600
"""For how many seconds a message has just been said."""


class Wish(NamedTuple):
    gone: list[Preference]
    rest: Evidence
    """What is left to store of the message that asked."""
    maybe_meant: tuple[Preference, ...]
    """What to ask about, if it is unclear what they mean."""


def may_be_wish(reading: Reading) -> bool:
    return bool(reading.forgets or OF_MEMORY.search(reading.own_words))


async def wish_of(
    person: Person, event: Evidence, reading: Reading, services: Services
) -> Wish | None:
    """`wish_in`, for all that is held of the person now."""
    if not may_be_wish(reading):
        return None
    held = await current(person.user, services)
    turns = await services.ledger.turns(person.user) if reading.forgets else ()
    return await wish_in(event, reading, held, person.memory, turns, services)


async def wish_in(
    event: Evidence,
    reading: Reading,
    held: Sequence[Preference],
    memory: Memory,
    turns: Sequence[TurnRecord],
    services: Services,
) -> Wish | None:
    """What the words ask to have forgotten, if they do."""
    asking, command = as_statement(event, reading), COMMAND.fullmatch(reading.text)
    # "Forget" and then the text of a preference needs no model, and says nothing else.
    if quoted := [one for one in held if command and stems(one.text) == stems(command[1])]:
        return _granted(quoted, replace(asking, claims=()), memory)
    targets, words = " ".join(reading.forgets), _wording(reading, services)
    likest = await _likest(words, held, memory, services)
    named = [claim for claim in asking.claims if {*stems(claim.subject)} <= {*stems(words)}]
    sentences = [*(_sentence(one, memory) for one in likest), *map(restated, named)]
    chances = await services.local_reader.erases([(one, words) for one in sentences])
    least = THRESHOLDS.erases if targets else THRESHOLDS.erases_unmarked
    meant = _meant(words, dict(zip(likest, chances, strict=False)), likest, least)
    of_claims = dict(zip(named, chances[len(likest) :], strict=True))
    # To name a thing that is to be forgotten is not to state it, but no new hard limit is lost.
    kept = tuple(
        claim
        for claim in asking.claims
        if not any(_repeats(claim, one) for one in meant)
        if claim.stance.firm or of_claims.get(claim, 0) < (0.5 if meant else least)
    )
    if not meant and kept == asking.claims:
        if not targets:
            return None
        last = _just_said(asking, memory, turns) if EVERYTHING.isdisjoint(stems(targets)) else None
        just_said = [one for one in held if last in one.evidence_ids]
        if telling_stems(targets) <= POINTING | EVERYTHING:
            return _granted(just_said, asking, memory)
        meant = await _by_topic(targets, words, just_said, held, memory, services)
    asking = replace(asking, claims=kept)
    wish = _granted(meant, asking, memory)
    return wish if meant else wish._replace(maybe_meant=(*likest,)[:OFFERED])


def _meant(
    words: str, chances: dict[Preference, float], alike: dict[Preference, float], least: float
) -> list[Preference]:
    """Those that are surely meant, and any that were said with them and are likely to be.

    The reader confuses near topics. So a thing that the words do not name is meant only if it is
    both the likeliest and the most similar.
    """
    sure = [one for one, chance in chances.items() if chance > least]
    named = [one for one in sure if telling_stems(one.value) & telling_stems(words)]
    sure = named or [
        one
        for one in sure
        if (chances[one], alike[one]) == (max(chances.values()), max(alike.values()))
    ]
    said = {name for one in sure for name in one.evidence_ids}
    return [one for one in chances if chances[one] > 0.5 and said & {*one.evidence_ids}]


async def _by_topic(
    topic: str,
    words: str,
    just_said: list[Preference],
    held: Sequence[Preference],
    memory: Memory,
    services: Services,
) -> list[Preference]:
    """The preference most like the topic of a wish, if it was just said or the words end it."""
    reader, alike = services.local_reader, await _likest(topic, held, memory, services)
    if not alike or (await reader.erases([(topic, words)]))[0] < THRESHOLDS.erases:
        return []
    likest = max(alike, key=alike.__getitem__)
    (ends,) = await reader.replaces([(_sentence(likest, memory), words)])
    follows = likest in just_said and alike[likest] > services.embedder.cutoffs.same_topic
    return [likest] if follows or ends.chance > THRESHOLDS.surely_replaces else []


def _repeats(claim: Claim, held: Preference) -> bool:
    """Whether it only says again a part of what they said for `held`."""
    if claim.stance.firm and not held.stance.firm:
        return False
    agrees = claim.stance.positive == held.stance.positive
    named = any({*stems(claim.subject)} <= {*stems(said)} for said in (held.value, *held.evidence))
    return named and (agrees or claim.stance.verbatim or held.stance.verbatim)


def _granted(meant: list[Preference], asking: Evidence, memory: Memory) -> Wish:
    """Words erase a vow, but only end any other hard limit."""
    limits = [one for one in meant if one.stance.firm and not _is_vow(one, memory)]
    endings = (ending(limit.value, limit.about, asking) for limit in limits)
    rest = replace(asking, claims=(*asking.claims, *endings))
    gone = [one for one in meant if one not in limits]
    if gone or not limits:
        # Its id stays, so that the same event cannot erase something else if it comes again.
        rest = reworded(rest, list(rest.claims), ()) or replace(rest, text=None, asked="")
    return Wish(gone, rest, ())


def _wording(reading: Reading, services: Services) -> str:
    """The wish in words that the local reader can weigh."""
    own = reading.own_words
    if reading.forgets and services.reads_with_model:
        return f"Please forget {' and '.join(reading.forgets)}"
    if len(own) <= QUOTE:
        return own
    sentences = SENTENCE_END.split(own)
    marked = [one for one in sentences if any(words in one for words in reading.forgets)]
    return " ".join(marked or filter(OF_MEMORY.search, sentences))[: 2 * QUOTE]


async def _likest(
    words: str, held: Sequence[Preference], memory: Memory, services: Services
) -> dict[Preference, float]:
    """Those that `words` name, what was said last, and the most similar, with their likeness."""
    telling, last = telling_stems(words), memory.in_order[-1].id if memory.in_order else None
    sentences = {one: _sentence(one, memory) for one in held}
    vectors = await services.embedder.embed([words, *sentences.values()] if held else [])
    likeness = {one: float(vectors[words] @ vectors[sentences[one]]) for one in held}
    alike = sorted(held, key=likeness.__getitem__, reverse=True)
    named = [one for one in alike if (own := telling_stems(one.value)) and own <= telling]
    latest = [one for one in alike if last in one.evidence_ids]
    kept = *named[:MOST_NAMED], *latest[:RIVALS_READ], *alike[:RIVALS_READ]
    return {one: likeness[one] for one in kept}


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
