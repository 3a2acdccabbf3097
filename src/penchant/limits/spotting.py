"""Hard limits in so many words, which must be held whatever the reader makes of them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from penchant.domain.evidence import Claim, Stance
from penchant.domain.words import stems
from penchant.language.readers.base import Reading
from penchant.language.readers.passages import SENTENCE_END
from penchant.limits.policy import ban_of
from penchant.limits.table import FoodTable

RELATIONS = {
    "child": "son daughter kid child boy girl baby toddler grandson granddaughter children kids",
    "partner": "wife husband partner girlfriend boyfriend fiance fiancee",
    "parent": "mum mom mother dad father grandma grandmother grandad grandfather",
    "other": "sister brother niece nephew cousin friend flatmate roommate colleague boss guest",
}
_RELATION = "|".join(word for words in RELATIONS.values() for word in words.split())
OTHER = re.compile(rf"\b(?:my|our|the)\s+(?:[\w-]+\s+){{0,3}}?({_RELATION})s?\b", re.IGNORECASE)
EVERYONE = re.compile(r"\b(?:family|everyone|everybody|us|we|our|guests|all of)\b", re.IGNORECASE)
ONLY_ME = re.compile(r"\b(?:for (?:just |only )?(?:me|myself)|just me)\b(?! and)", re.IGNORECASE)
SPEAKER = re.compile(r"\b(?:i|im|we|me)\b", re.IGNORECASE)
OBJECT = r"(?P<thing>[^.;!?]{1,120}?)(?=$|[.;!?]|,? (?:but|so|and (?:i|he|she|we|can)|i|can|please|what)\b)"
ALLERGIC = (
    re.compile(
        rf"\b(?:allergic to|intolerant (?:to|of)|(?:allerg(?:y|ies)|intolerance) to) {OBJECT}", re.I
    ),
    re.compile(
        r"(?P<thing>(?:[\w-]+,? ){1,4})(?:allerg(?:y|ies)|intoleran(?:t|ce))\b(?! to|.friendly)",
        re.I,
    ),
)
ABSTAINS = re.compile(
    rf"\b(?:(?:can'?t|cannot|must not|mustn'?t|doesn'?t|does not) (?:eat|have|drink)|is|has|are|(?<=')s) {OBJECT}",
    re.IGNORECASE,
)
CONDITION = re.compile(
    r"allerg|intoleran|anaphyla|coeliac|celiac|\b(?:i|we)(?:['\u2019]?m|['\u2019]re| am| are| keep| follow)\b(?! look| after)"
    r"|\b(?:i|we) (?:can.?t|cannot|don.?t|do not|must not|only) (?:eat|have|drink)|\b(?:gives?|makes?|brings?|kills?) me\b|\bdoctor\b",
    re.IGNORECASE,
)
UNSURE = re.compile(r"\b(?:no|not|never|if|whether|used to|outgr[oe]wn?|was|were)\b|n'?t\b", re.I)
ENDED = re.compile(r"\b(?:any ?more|gone|cleared|over|no longer|outgr[oe]wn?)\b|\?$", re.IGNORECASE)


def with_limits(reading: Reading, table: FoodTable) -> Reading:
    """The reading with any such limit added, and with no allergen held as a mere vow."""
    spotted = [
        claim for sentence in SENTENCE_END.split(reading.text) for claim in _limits(sentence, table)
    ]
    claims = []
    for claim in reading.claims:
        rival = next((one for one in spotted if _overlap(one, claim)), None)
        if rival and claim.stance.firm and claim.lasting and not rival.about:
            spotted.remove(rival)
        elif rival or (claim.stance is Stance.STATED and spotted):
            continue
        ban = ban_of(claim, table) if claim.by_choice else None
        claims.append(replace(claim, by_choice=False) if ban and ban.regulated else claim)
    return replace(reading, claims=(*claims, *spotted))


def is_personal(limit: Claim) -> bool:
    """Whether it is said of someone, as "I'm vegan" is and "a vegan pizza" is not."""
    return bool(limit.about or CONDITION.search(limit.quote))


def people_in(request: str) -> tuple[str, ...]:
    """Whom a request is for: relations such as "son", "everyone" or "me"."""
    people = [found[1].lower() for found in OTHER.finditer(request)]
    people += ["everyone"] if EVERYONE.search(OTHER.sub("", request)) else []
    return tuple(dict.fromkeys(people + (["me"] if ONLY_ME.search(request) else [])))


def binds(about: str | None, people: tuple[str, ...]) -> bool | None:
    """Whether a limit of this relation's holds for a request. None if that is unclear."""
    if about is None or about in people or "everyone" in people:
        return True
    children = RELATIONS["child"].split()
    if (
        about in children
        and {"kid", "kids", "child", "children"} & {about, *people}
        and {*children} & {*people}
    ):
        return True
    return False if people == ("me",) else None


def _overlap(spotted: Claim, claim: Claim) -> bool:
    return spotted.quote in claim.quote and not set(stems(spotted.subject)).isdisjoint(
        stems(claim.subject)
    )


def _limits(sentence: str, table: FoodTable) -> Iterator[Claim]:
    plain = sentence.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    seen = set()
    for pattern in (*ALLERGIC, ABSTAINS):
        for found in pattern.finditer(plain):
            start, end = found.span("thing")
            mentions = table.mentions(plain[start : found.end()])
            if pattern is ABSTAINS and not re.match(r"can|must|do", found[0], re.IGNORECASE):
                mentions = tuple(m for m in mentions if m.start < 10 and m.foods[0].is_diet)
            spans = [(start + m.start, start + m.end) for m in mentions if not m.denied]
            if not spans and pattern is ALLERGIC[0]:
                spans = [(start, end)]
            lead = re.split(r"[,;] |\b(?:but|so)\b", plain[: min(spans)[0]])[-1] if spans else ""
            owner = [*OTHER.finditer(plain, 0, spans[0][0])][-1:] if spans else []
            about = (
                owner[0][1].lower()
                if owner and not SPEAKER.search(plain, owner[0].end(), spans[0][0])
                else None
            )
            own = SPEAKER.search(lead) or re.fullmatch(
                r"\W*(?:(?:a|my|severe|bad|mild)\s+)*(?:allergic to )?", lead, re.I
            )
            cue = lead[: len(lead) - (start - found.start())] if pattern is ABSTAINS else lead
            if (
                UNSURE.search(cue)
                or (ENDED.search(plain) and not about)
                or not (about or (own and pattern is not ABSTAINS))
            ):
                continue
            for first, last in (span for span in spans if span not in seen):
                seen.add((first, last))
                subject = sentence[first:last]
                is_diet = any(food.is_diet for m in table.mentions(subject) for food in m.foods)
                stance = Stance.REQUIRED if is_diet else Stance.HARD_LIMIT
                yield Claim(
                    subject=subject, stance=stance, quote=sentence, start=first, about=about
                )
