"""Settle how long new claims last, and which others they take the place of."""

import math
from dataclasses import replace

from anyio import to_thread

from penchant.beliefs.memory import Memory
from penchant.beliefs.statements import Said, preference_id
from penchant.domain.evidence import OPENINGS, Claim, Evidence, Stance
from penchant.domain.vectors import Vectors
from penchant.domain.words import stems
from penchant.language.dates import end_of
from penchant.language.embedder import Cutoffs
from penchant.language.readers.base import Reader
from penchant.language.readers.claims import QUOTE
from penchant.language.readers.thresholds import THRESHOLDS
from penchant.limits.spotting import FOR_LIFE

RIVALS_READ = 4
"""How many of the most similar claims are read against a new one."""
TASTES = (Stance.FAVOURITE, Stance.LIKED, Stance.FINE, Stance.DISLIKED, Stance.STATED)
DOUBT = 15
"""How fast the log odds that one claim replaces another fall, as the two grow less alike."""

Alike = tuple[float, Said]
"""Something that is held, after how like the new words it is."""


async def settled(evidence: Evidence, memory: Memory, vectors: Vectors, reader: Reader) -> Evidence:
    """`evidence` with when its claims end and what they change, and with any diet that it ends."""
    claims = [await _dated(claim, evidence.at) for claim in evidence.claims]
    wholes = {claim.subject for claim in claims if claim.stance is Stance.INSTRUCTION}
    claims = [c if c.part_of in wholes else replace(c, part_of=None) for c in claims]
    own = [claim for claim in claims if _has_topic(claim) and evidence.source != "note"]
    likest: dict[str, tuple[float, Claim, Said]] = {}
    for rival in _rivals(own, evidence, memory) if own else ():
        # The reader weighs the whole message, and its likest claim then stands for it.
        theirs, name = vectors[rival.claim.sentence], preference_id(rival.claim)
        for claim in (claim for claim in own if _may_replace(Said(claim, evidence), rival)):
            likeness = float(vectors[claim.sentence] @ theirs)
            if name not in likest or likeness > likest[name][0]:
                likest[name] = likeness, claim, rival
    pairs = sorted(likest.values(), key=lambda pair: -pair[0])[: RIVALS_READ * len(own)]
    ordered = [_in_order(Said(claim, evidence), rival) for _, claim, rival in pairs]
    found = await reader.replaces([(sentence_of(old), _words(new)) for old, new in ordered])
    linked = {claim: claim for claim in claims}
    for (likeness, claim, rival), (old, _), one in zip(pairs, ordered, found, strict=True):
        if _doubted(one.chance, likeness) > THRESHOLDS.replaces:
            in_part = one.in_part and old.claim.stance.verbatim
            linked[claim] = _changing(linked[claim], rival.claim, in_part=in_part)
    claims = [linked[claim] for claim in claims]
    ends_something = evidence.change or any(c.stance is Stance.RETRACTED for c in claims)
    if ends_something and evidence.source == "statement":
        ended = await _ended(_diets(evidence, memory), evidence, reader)
        claims += [ending(diet.subject, diet.about, evidence) for diet in ended]
    return replace(evidence, claims=tuple(claims))


async def implied_changes(
    words: Evidence, memory: Memory, vectors: Vectors, reader: Reader
) -> tuple[Claim, ...]:
    """Claims for a message in which the reader found none, if it ends something that is held.

    "Biscuit died" becomes a fact in place of the dog. Such words are never an instruction.
    """
    books = memory.statements
    latest = [said[-1] for said in books.told.values()]
    if words.change:
        latest += [said[-1] for said in books.tastes.values() if _has_topic(said[-1].claim)]
    held = [said for said in latest if said.evidence.at < words.at]
    alike = [float(vectors[said.claim.sentence] @ vectors[words.quote]) for said in held]
    likest = sorted(zip(alike, held, strict=True), key=lambda pair: -pair[0])[:RIVALS_READ]
    ended = await _ended([*likest, *_diets(words, memory)], words, reader)
    claims = [ending(diet.subject, diet.about, words) for diet in ended if diet.stance.firm]
    if told := [claim for claim in ended if not claim.stance.firm]:
        stance = Stance.FACT if told[0].stance is Stance.FACT else Stance.RETRACTED
        news = Claim(subject=words.quote, stance=stance, quote=words.quote)
        for old in told:
            news = _changing(news, old, in_part=ended[old] and old.stance.verbatim)
        claims += [news]
    return tuple(claims)


def ending(subject: str, about: str | None, words: Evidence) -> Claim:
    """Words alone do not erase a hard limit. They end it, and that is confirmed when it matters."""
    claim = Claim(subject=subject, stance=Stance.LIFTED, quote=words.quote, restated=True)
    return replace(claim, start=len(OPENINGS[claim.stance]), about=about)


def _diets(words: Evidence, memory: Memory) -> list[Alike]:
    """The earlier diets and vows that `words` do not name. No guess ever ends an allergy."""
    named = {stems(claim.subject) for claim in words.claims}
    return [
        (Cutoffs.rival_claim, Said(claim, evidence))
        for claim, evidence, ended_by, _ in memory.statements.hard_limits()
        if (claim.stance is Stance.REQUIRED or claim.by_choice) and not FOR_LIFE.search(claim.quote)
        if evidence.at < words.at and not ended_by and stems(claim.subject) not in named
    ][-RIVALS_READ:]


def _changing(claim: Claim, rival: Claim, *, in_part: bool) -> Claim:
    """`claim`, which now names `rival` as replaced or amended, unless it names it already."""
    if (name := preference_id(rival)) in claim.replaces + claim.amends:
        return claim
    if in_part:
        return replace(claim, amends=(*claim.amends, name))
    return replace(claim, replaces=(*claim.replaces, name))


async def _ended(held: list[Alike], words: Evidence, reader: Reader) -> dict[Claim, bool]:
    """What `words` surely end, each with whether that is only in part."""
    found = await reader.replaces([(sentence_of(said), words.quote[:QUOTE]) for _, said in held])
    return {
        said.claim: one.in_part
        for (likeness, said), one in zip(held, found, strict=True)
        if _doubted(one.chance, likeness) > THRESHOLDS.surely_replaces
    }


def _doubted(chance: float, likeness: float) -> float:
    """The reader may take any news of a change for the end of an unrelated fact."""
    weighed = chance * math.exp(DOUBT * min(likeness - Cutoffs.rival_claim, 0))
    return weighed / (weighed + 1 - chance)


async def _dated(claim: Claim, now: float) -> Claim:
    """Words that give no date, such as "until I'm better", leave it in force."""
    if claim.ends is None:
        return claim
    return replace(claim, ends=None, until=await to_thread.run_sync(end_of, claim.ends, now))


def _has_topic(claim: Claim) -> bool:
    """No hard limit has. What was said of a value in view is weighed with their choices instead."""
    in_general = not (claim.value or claim.attribute or claim.part_of)
    is_taste = in_general and (claim.stance in TASTES or claim.stance.bound)
    return claim.lasting and (claim.stance.verbatim or is_taste)


def _rivals(own: list[Claim], evidence: Evidence, memory: Memory) -> list[Said]:
    """What is in force and, for words that arrive late, all that has been said since."""
    books = memory.statements
    since = memory.evidence.values() if evidence.at < memory.latest else ()
    only_adds = not (evidence.change or since or any(claim.stance.verbatim for claim in own))
    tastes = () if only_adds else books.tastes.values()
    found = [said[-1] for said in (*books.told.values(), *tastes)]
    found += [Said(c, one) for one in since if one.at > evidence.at for c in one.claims]
    rivals = {preference_id(said.claim): said for said in found if _has_topic(said.claim)}
    repeated = {*map(preference_id, own)}
    return [said for name, said in rivals.items() if name not in repeated]


def _may_replace(*pair: Said) -> bool:
    """Tastes add up, unless they say that one has changed. One subject needs no reader."""
    (old, _), (new, evidence) = _in_order(*pair)
    if new.when not in (None, old.when) or old.about not in (None, new.about):
        return False
    if old.stance.verbatim or new.stance.verbatim:
        return True
    return evidence.change and old.about == new.about and stems(old.subject) != stems(new.subject)


def _in_order(*pair: Said) -> list[Said]:
    return sorted(pair, key=lambda said: said.evidence.at)


def _words(said: Said) -> str:
    """The whole message, if it is short."""
    return said.evidence.quote if len(said.evidence.quote) <= QUOTE else said.claim.quote


def sentence_of(said: Said) -> str:
    """A taste in their own words, unless those tell of other things too."""
    claim = said.claim
    alone = sum(other.quote == claim.quote for other in said.evidence.claims) == 1
    own = alone and not claim.stance.verbatim
    return claim.sentence if own else restated(claim)


def restated(claim: Claim) -> str:
    return f"{OPENINGS[claim.stance]}{claim.subject}"
