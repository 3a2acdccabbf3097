"""Whether a message asks for what it names, or turns it down: "over 150 is too much"."""

import math
from collections.abc import Sequence
from dataclasses import replace

from penchant.domain.constraints import FIRM, GUESS, Condition
from penchant.language.readers.base import Judge
from penchant.language.readers.passages import PASSAGE
from penchant.language.readers.thresholds import THRESHOLDS
from penchant.language.requests.conditions import Placed
from penchant.language.requests.mentions import DENIAL, Mention
from penchant.language.requests.message import NEGATOR, Attitude, Message
from penchant.language.requests.quantities import NUMERAL

MOST_JUDGED = 6


async def mentions_as_meant(
    message: Message, mentions: Sequence[Mention], judge: Judge
) -> list[Mention]:
    """The same mentions, each on the side that the reader is sure of, if it is of either."""
    only_names = not (NEGATOR.search(message.text) or any(message.leftovers()))
    if only_names or len(message.text) > PASSAGE:
        return list(mentions)
    said = {mention: message.text[mention.start : mention.end] for mention in mentions}
    named = {m: words for m, words in said.items() if _may_be_turned(m, words)}
    phrases = [*dict.fromkeys(named.values())][:MOST_JUDGED]
    judged = await judge.judge([(message.text, phrase) for phrase in phrases])
    verdicts = dict(zip(phrases, judged, strict=True))

    def as_meant(mention: Mention) -> Mention:
        if (verdict := verdicts.get(named.get(mention, ""))) is None:
            return mention
        if verdict.disliked > _least_against(message, mention):
            # A word of a label is a guess at what they want, but leaves no doubt when ruled out.
            sure = FIRM if (mention.sure, mention.terms[0].field) == (GUESS, "word") else None
            return replace(mention, attitude=Attitude.UNWANTED, sure=sure or mention.sure)
        # A food that is ruled out may be an allergen, so no verdict makes a wish of it.
        stays = mention.terms[0].field == "food" or message.is_negated(
            mention.start, mention.end, within=0
        )
        if verdict.favoured > THRESHOLDS.asked_for and not stays:
            return replace(mention, attitude=Attitude.WANTED)
        return mention

    return [*map(as_meant, mentions)]


def _least_against(message: Message, mention: Mention) -> float:
    """The verdict needs to be less sure if the tags agree, and never rules out a kind alone."""
    if (claim := message.claim_on(mention.start, mention.end)) and not claim.stance.positive:
        return 0.5
    return 1.0 if mention.terms[0].field == "kind" else THRESHOLDS.turned_down


def _may_be_turned(mention: Mention, words: str) -> bool:
    """Words such as "vegan" and "unlined" have their side in them."""
    if not mention.terms or mention.terms[0].field == "maybe food" or DENIAL.search(words):
        return False
    return mention.sure >= GUESS and mention.attitude is not Attitude.DROPPED


async def bounds_as_meant(message: Message, bounds: Sequence[Placed], judge: Judge) -> list[Placed]:
    """The same bounds, with each turned round that the message speaks against."""
    if message.is_fragment or len(message.text) > PASSAGE:
        return list(bounds)
    spoken_of = (bound for start, bound in bounds if _has_comment(message, start, bound))
    bare = [*filter(_is_bare, spoken_of)][:MOST_JUDGED]
    verdicts = await judge.judge([(message.text, bound.said) for bound in bare])
    turned = {
        bound: _opposite(bound)
        for bound, verdict in zip(bare, verdicts, strict=True)
        if verdict.disliked > THRESHOLDS.turned_down
    }
    return [(start, turned.get(bound, bound)) for start, bound in bounds]


def _has_comment(message: Message, start: int, bound: Condition) -> bool:
    """Whether more is said after the bound. A bound that ends a message is asked for."""
    rest = message.text[start + len(bound.said) :]
    return len(rest.split()) > 1 or bool(NEGATOR.search(message.before(start)))


def _is_bare(bound: Condition) -> bool:
    """Whether it has a number and one side, and no "not" or "too" has settled which."""
    said, one_sided = bound.said.lower(), math.isinf(bound.low) != math.isinf(bound.high)
    settled = NEGATOR.search(said) or "too" in said.split()
    return one_sided and bool(NUMERAL.search(said)) and not settled


def _opposite(bound: Condition) -> Condition:
    said = f"not {bound.said}"
    if math.isinf(bound.low):
        return replace(bound, said=said, low=math.nextafter(bound.high, math.inf), high=math.inf)
    return replace(bound, said=said, low=-math.inf, high=math.nextafter(bound.low, -math.inf))
