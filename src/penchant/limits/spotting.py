"""Hard limits in so many words, which must be held whatever the reader makes of them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from penchant.domain.evidence import PASTED, Claim, Stance
from penchant.domain.words import stem, stems
from penchant.language.readers.base import Reading
from penchant.language.readers.passages import SENTENCE_END
from penchant.limits.policy import ban_of
from penchant.limits.table import FoodTable

Span = tuple[int, int]
ANY_CHILD = {"kid", "kids", "child", "children"}
CHILDREN = {
    *ANY_CHILD,
    "son",
    "daughter",
    "boy",
    "girl",
    "baby",
    "toddler",
    "grandson",
    "granddaughter",
}
_RELATION = (
    f"{'|'.join(sorted(CHILDREN))}|wife|husband|partner|girlfriend|boyfriend|fiancee?"
    "|mum|mom|mother|dad|father|grandma|grandmother|grandad|grandfather"
    "|sister|brother|niece|nephew|cousin|friend|flatmate|roommate|colleague|boss|guest"
)
_WHOSE = "my|our|his|her|their"
OTHER = re.compile(rf"\b(?:{_WHOSE}|the)\s+(?:[\w-]+\s+){{0,3}}?({_RELATION})s?\b", re.IGNORECASE)
EVERYONE = re.compile(r"\b(?:family|everyone|everybody|us|we|our|guests|all of)\b", re.IGNORECASE)
ONLY_ME = re.compile(r"\b(?:for (?:just |only )?(?:me|myself)|just me)\b(?! and)", re.IGNORECASE)
SPEAKER = re.compile(r"\b(?:i|im|we|me)\b", re.IGNORECASE)
OBJECT = (
    r"(?P<thing>[^.;!?]{1,120}?)"
    r"(?=$|[.;!?]|,? (?:but|so|and (?:i|he|she|we|can)|i|can|please|what)\b)"
)
ALLERG, INTOLERANT = r"al+erg", r"intol+[aeo]r[ae]n(?:t|ces?)"
"""However they are spelt."""
ALLERGIC_TO = re.compile(rf"\b(?:{ALLERG}(?:ic|y|ies) to|{INTOLERANT} (?:to|of)) {OBJECT}", re.I)
ALLERGY = re.compile(
    rf"(?P<thing>(?:[\w-]+,? ){{1,4}})(?:{ALLERG}(?:y|ies)|{INTOLERANT})\b(?! to|.friendly)", re.I
)
ABSTAINS = re.compile(
    rf"\b(?:can'?t|cannot|must not|mustn'?t|doesn'?t|does not) (?:eat|have|drink) {OBJECT}", re.I
)
KEEPS = re.compile(
    rf"(?:\b(?:am|im|is|are|has|have|keeps?|follows?|with)|'(?:m|s|re|ve))"
    rf"(?= (?:(?:got|an?|both|all|also|now|fully|strict(?:ly)?|severe(?:ly)?) )*{OBJECT})",
    re.IGNORECASE,
)
"""As in "I'm coeliac" and "she keeps kosher". A diet has to come next."""
CLAUSE_START = re.compile(rf"[,;] |\b(?:but|so|and(?= (?:i|we|he|she|{_WHOSE})\b))\b", re.I)
BARE = re.compile(r"\W*(?:(?:a|my|severe|bad|mild)\s+)*(?:allergic to )?", re.IGNORECASE)
"""What may stand before "nut allergy" when that is all that they say."""
JUST_SAID_I = re.compile(
    r"(?:\b(?:i|we)(?: am| are| have| keep| follow|'?m|'re|'ve)|diagnosed with) (?:\w+ ){0,2}$",
    re.I,
)
DIET_ENDS = re.compile(r"\s*(?:$|[^\w\s]|(?:and|so|but|now|too|diet|since|as|btw|please)\b)", re.I)
CONDITION = re.compile(
    rf"{ALLERG}|{INTOLERANT}|anaphyla|co?eliac"
    r"|\b(?:i|we)(?:['\u2019]?m|['\u2019]re| am| are| keep| follow)\b(?! look| after)"
    r"|\b(?:i|we) (?:can.?t|cannot|don.?t|do not|must not|only) (?:eat|have|drink|wear|buy|use)"
    r"|(?<=\w )(?<!you )(?<!please )(?<!and )(?<!just )(?:give|make|bring|kill)s? me\b|\bdoctor\b",
    re.IGNORECASE,
)
FOR_LIFE = re.compile(rf"{ALLERG}|anaphyla|co?eliac", re.IGNORECASE)
"""No date ends such a limit, and nor does a kind word for the thing."""
ASKS_FOR_LIMITS = re.compile(rf"{ALLERG}|{INTOLERANT}|\bdiet|restriction", re.IGNORECASE)
NAME = re.compile(r"\b(?:for|with) ([A-Z][a-z]+)")
UNSURE = re.compile(
    r"\b(?:no|not|never|if|whether|used to|outgr[oe]wn?|(?:was|were)(?! (?:\w+ )?diagnosed))\b"
    r"|n'?t\b",
    re.IGNORECASE,
)
ENDED = re.compile(r"\b(?:any ?more|gone|cleared|over|no longer|outgr[oe]wn?)\b|\?$", re.IGNORECASE)


def with_limits(reading: Reading, table: FoodTable) -> Reading:
    """The reading with any such limit added, and with no allergen held as a mere vow."""
    words = reading.own_words
    for forgotten in reading.forgets:
        words = words.replace(forgotten, "")
    spotted = [claim for one in SENTENCE_END.split(words) for claim in _limits(one, table)]
    claims = []
    for claim in reading.claims:
        rival = next((one for one in spotted if _overlap(one, claim)), None)
        if rival and claim.stance.firm and claim.lasting and bool(rival.about) == bool(claim.about):
            spotted.remove(rival)
        elif rival or (claim.stance is Stance.STATED and spotted):
            continue
        claims.append(_secured(claim, table) if claim.stance.firm else claim)
    told = (c for c in reading.told if not any(_overlap(one, c) for one in spotted))
    return replace(reading, claims=(*claims, *spotted), told=tuple(told))


def with_diets(reading: Reading, asked: str, table: FoodTable) -> Reading:
    """A diet that they name when asked for their restrictions is one, however softly it is put."""

    def is_diet(claim: Claim) -> bool:
        """It has the name of one, or is free of an allergen."""
        return any(
            (m.foods[0].is_diet and m.end - m.start == len(claim.subject))
            or (m.denied and m.foods[0].bit & table.regulated)
            for m in table.mentions(claim.subject)
        )

    if not ASKS_FOR_LIMITS.search(asked):
        return reading
    claims = (
        replace(c, stance=Stance.REQUIRED, lasting=True)
        if c.stance is Stance.FAVOURITE and not reading.one_off and is_diet(c)
        else c
        for c in reading.claims
    )
    return replace(reading, claims=tuple(claims))


def as_answer_on_tastes(reading: Reading, table: FoodTable) -> Reading:
    """Asked which values they like, people say "never" of a dislike. Of a food it stays a limit."""
    claims = (
        replace(c, stance=Stance.DISLIKED, by_choice=False)
        if c.by_choice and not ban_of(c, table)
        else c
        for c in reading.claims
    )
    return replace(reading, claims=tuple(claims))


def _secured(limit: Claim, table: FoodTable) -> Claim:
    """A limit on a food stands by itself, and one on an allergen is more than a vow."""
    if FOR_LIFE.search(limit.quote):
        return replace(limit, by_choice=False, ends=None, part_of=None)
    if (ban := ban_of(limit, table)) is None:
        return limit
    return replace(limit, by_choice=limit.by_choice and not ban.regulated, part_of=None)


def is_personal(limit: Claim) -> bool:
    """Whether it is said of someone, as "I'm vegan" is and "a vegan pizza" is not."""
    return bool(limit.about or CONDITION.search(limit.quote))


def people_in(request: str) -> tuple[str, ...]:
    """Whom a request is for: relations such as "son", names, "everyone" or "me"."""
    people = [found[1].lower() for found in OTHER.finditer(request)]
    people += [name.lower() for name in NAME.findall(request)]
    people += ["everyone"] if EVERYONE.search(OTHER.sub("", request)) else []
    return tuple(dict.fromkeys(people + (["me"] if ONLY_ME.search(request) else [])))


def binds(about: str | None, people: tuple[str, ...]) -> bool | None:
    """Whether a limit of this relation's holds for a request. None if that is unclear."""
    if about == PASTED:
        return None
    if about is None or "everyone" in people or is_among(about, people):
        return True
    return False if people == ("me",) else None


def is_among(about: str, people: tuple[str, ...]) -> bool:
    """Whether a request names this person. "The kids" takes in a son."""
    own, named = {*about.lower().split()}, {*people}
    children = own & CHILDREN and named & CHILDREN and (own | named) & ANY_CHILD
    return bool(children) or not set(stems(about)).isdisjoint(map(stem, people))


def _overlap(spotted: Claim, claim: Claim) -> bool:
    same_place = spotted.quote in claim.quote or claim.quote in spotted.quote
    return same_place and not set(stems(spotted.subject)).isdisjoint(stems(claim.subject))


def _limits(sentence: str, table: FoodTable) -> Iterator[Claim]:
    plain = sentence.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    found: dict[Span, str | None] = {}
    for pattern in (ALLERGIC_TO, ALLERGY, ABSTAINS, KEEPS):
        for match in pattern.finditer(plain):
            if spans := _things(match, table):
                about = _owner(plain, spans[0][0])
                if _is_stated(match, spans[0][0], about):
                    found = dict.fromkeys(spans, about) | found
    for (start, end), about in sorted(found.items()):
        subject = sentence[start:end]
        is_diet = any(food.is_diet for m in table.mentions(subject) for food in m.foods)
        stance = Stance.REQUIRED if is_diet else Stance.HARD_LIMIT
        yield Claim(subject=subject, stance=stance, quote=sentence, start=start, about=about)


def _things(match: re.Match[str], table: FoodTable) -> list[Span]:
    """Where the match names what is ruled out. An allergy can be to anything."""
    start, end = match.span("thing")
    mentions = table.mentions(match.string[start : max(end, match.end())])
    if match.re is KEEPS:
        diets = [m for m in mentions if m.foods[0].is_diet]
        # "I have vegan cheese" and "I'm at a vegan cafe" are no diets.
        is_all = (
            diets and not diets[0].start and DIET_ENDS.match(match.string, start + diets[0].end)
        )
        mentions = tuple(diets) if is_all else ()
    spans = [(start + m.start, start + m.end) for m in mentions if not m.denied]
    return spans or [(start, end)] * (match.re is ALLERGIC_TO)


def _owner(sentence: str, at: int) -> str | None:
    """The relation who was named last before `at`, unless the speaker has come up since."""
    others = [*OTHER.finditer(sentence, 0, at)]
    if not others or SPEAKER.search(sentence, others[-1].end(), at):
        return None
    return others[-1][1].lower()


def _is_stated(match: re.Match[str], at: int, about: str | None) -> bool:
    """Whether the words say that someone has the limit now."""
    sentence = match.string
    lead = CLAUSE_START.split(sentence[: match.start() if match.re is ABSTAINS else at])[-1]
    if UNSURE.search(lead):
        return False
    if about:
        return True
    if match.re is ABSTAINS or ENDED.search(sentence):
        # The reader tells "I can't eat eggs" from "I can't eat another bite".
        return False
    if match.re is KEEPS:
        return bool(JUST_SAID_I.search(lead))
    return bool(SPEAKER.search(lead) or BARE.fullmatch(lead))
