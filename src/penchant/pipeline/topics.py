"""Settle how long new claims last, and which others they take the place of."""

from dataclasses import replace

from anyio import to_thread

from penchant.beliefs.memory import Memory
from penchant.beliefs.statements import Said, preference_id
from penchant.domain.evidence import OPENINGS, Claim, Evidence, Stance
from penchant.domain.vectors import Vectors
from penchant.domain.words import stems
from penchant.language.dates import end_of
from penchant.language.readers.base import Reader
from penchant.language.readers.claims import QUOTE

RIVALS_READ = 4
"""How many of the most similar claims are read against a new one."""
REPLACES, SURELY_REPLACES = 0.5, 0.9
"""The chance that it takes; and for a message in which the reader found nothing to remember."""
TASTES = (Stance.FAVOURITE, Stance.LIKED, Stance.FINE, Stance.DISLIKED, Stance.STATED)


async def settled(evidence: Evidence, memory: Memory, vectors: Vectors, reader: Reader) -> Evidence:
    """`evidence` with the `until` and `replaces` of its claims."""
    claims = [await _dated(claim, evidence.at) for claim in evidence.claims]
    wholes = {claim.subject for claim in claims if claim.stance is Stance.INSTRUCTION}
    claims = [c if c.part_of in wholes else replace(c, part_of=None) for c in claims]
    own = [claim for claim in claims if _has_topic(claim) and evidence.source != "note"]
    rivals = _rivals(own, evidence, memory) if own else []

    def likeness(claim: Claim, rival: Said) -> float:
        comparable = _may_replace(Said(claim, evidence), rival)
        return float(vectors[claim.sentence] @ vectors[rival.claim.sentence]) if comparable else -1

    # The reader weighs the whole message, and its likest claim then stands for it.
    pairs = [(max(own, key=lambda claim: likeness(claim, rival)), rival) for rival in rivals]
    pairs = sorted(pairs, key=lambda pair: -likeness(*pair))[: RIVALS_READ * len(own)]
    pairs = [pair for pair in pairs if likeness(*pair) > -1]
    chances = await reader.replaces([_in_order(Said(c, evidence), rival) for c, rival in pairs])
    replaced = {claim: claim.replaces for claim in claims}
    for (claim, rival), chance in zip(pairs, chances, strict=True):
        replaced[claim] += (preference_id(rival.claim),) if chance > REPLACES else ()
    claims = [replace(c, replaces=tuple(dict.fromkeys(replaced[c]))) for c in claims]
    return replace(evidence, claims=tuple(claims))


async def news(words: Evidence, memory: Memory, vectors: Vectors, reader: Reader) -> Claim | None:
    """The message as a claim, if it ends a fact or an instruction, as "Biscuit died" may."""
    held = [said[-1] for said in memory.statements.told.values() if said[-1].evidence.at < words.at]
    held.sort(key=lambda said: -float(vectors[said.claim.sentence] @ vectors[words.quote]))
    held = held[: RIVALS_READ // 2]
    chances = await reader.replaces([(sentence_of(said), words.quote) for said in held])
    for (earlier, _), chance in zip(held, chances, strict=True):
        if chance > SURELY_REPLACES:
            claim = Claim(subject=words.quote, stance=earlier.stance, quote=words.quote)
            return replace(claim, sure=round(chance, 2), replaces=(preference_id(earlier),))
    return None


async def _dated(claim: Claim, now: float) -> Claim:
    """Words that give no date, such as "until I'm better", leave it in force."""
    if claim.ends is None:
        return claim
    return replace(claim, ends=None, until=await to_thread.run_sync(end_of, claim.ends, now))


def _has_topic(claim: Claim) -> bool:
    """No hard limit has. What was said of a value in view is weighed with their choices instead."""
    is_taste = claim.stance in TASTES and not (claim.value or claim.attribute or claim.part_of)
    return claim.lasting and (claim.stance.verbatim or is_taste)


def _rivals(own: list[Claim], evidence: Evidence, memory: Memory) -> list[Said]:
    """What is in force and, for words that arrive late, all that has been said since."""
    books = memory.statements
    found = [said[-1] for said in (*books.told.values(), *books.tastes.values())]
    since = memory.evidence.values() if evidence.at < memory.latest else ()
    found += [Said(c, one) for one in since if one.at > evidence.at for c in one.claims]
    rivals = {preference_id(said.claim): said for said in found if _has_topic(said.claim)}
    restated = {*map(preference_id, own)}
    return [said for name, said in rivals.items() if name not in restated]


def _may_replace(*pair: Said) -> bool:
    """Tastes add up, unless they say that one has changed. One subject needs no reader."""
    (old, _), (new, evidence) = sorted(pair, key=lambda said: said.evidence.at)
    if new.when not in (None, old.when) or old.about not in (None, new.about):
        return False
    if old.stance.verbatim or new.stance.verbatim:
        return True
    return evidence.change and old.about == new.about and stems(old.subject) != stems(new.subject)


def _in_order(*pair: Said) -> tuple[str, str]:
    """The earlier claim, and the later message."""
    earlier, (claim, evidence) = sorted(pair, key=lambda said: said.evidence.at)
    return sentence_of(earlier), evidence.quote if len(evidence.quote) <= QUOTE else claim.quote


def sentence_of(said: Said) -> str:
    """A taste in their own words, unless those tell of other things too."""
    claim = said.claim
    alone = sum(other.quote == claim.quote for other in said.evidence.claims) == 1
    own = alone and not claim.stance.verbatim
    return claim.sentence if own else f"{OPENINGS[claim.stance]}{claim.subject}"
