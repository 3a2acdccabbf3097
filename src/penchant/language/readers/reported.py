"""What a chat model reports of a text: its shape, and the check against the person's words."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, Literal

from penchant.domain.evidence import OPENINGS, Claim, Stance
from penchant.domain.words import WORD, stems
from penchant.language.matching import find_names
from penchant.language.readers import structure
from penchant.language.readers.base import Reading, is_told
from penchant.language.readers.passages import number_in
from penchant.language.shapes import clipped_at, list_of, shape

STANCES = {
    "favourite": Stance.FAVOURITE,
    "liked": Stance.LIKED,
    "fine": Stance.FINE,
    "disliked": Stance.DISLIKED,
    "never": Stance.HARD_LIMIT,
    "required": Stance.REQUIRED,
    "lifted": Stance.LIFTED,
    "max": Stance.AT_MOST,
    "min": Stance.AT_LEAST,
    "fact": Stance.FACT,
    "instruction": Stance.INSTRUCTION,
    "retracted": Stance.RETRACTED,
}
FORGET = "forget"
STANCE: Any = Literal[*STANCES, FORGET]
FLAGS = ("change", "once", "request", "quoted")
FLAGS_IN_TURN = (*FLAGS, "yes", "no", "any", "none")
SURE_OF_NAMED, SURE_OF_INFERRED = 0.95, 0.85
TASTE = shape(
    "taste",
    quote=clipped_at(300),
    subject=clipped_at(80),
    stance=STANCE,
    when=clipped_at(80),
    about=clipped_at(40),
    until=clipped_at(40),
    lasting=bool,
)


def shape_for(text: str, flags: tuple[str, ...]) -> type[Any]:
    # Small models fill a list to its end. Few sizes are used, as providers compile each schema.
    return _shape(next((size for size in (2, 4, 8) if len(text.encode()) <= 6 * size), 20), flags)


@cache
def _shape(most: int, flags: tuple[str, ...]) -> type[Any]:
    return shape("reading", tastes=list_of(TASTE, most), flags=list_of(Literal[flags], len(flags)))


def unquoted(text: str) -> str:
    """The text without the parts whose form shows that they are someone else's."""
    quoted = structure.quoted_parts(text)
    return structure.without(text, quoted) if quoted else text


def borne_out(text: str, own: str, tastes: Sequence[Any], flags: Collection[str]) -> Reading | None:
    """The reading, less whatever their `own` words do not bear out. None if that is all of it."""
    quoted = [taste for taste in tastes if _quoted(taste.quote, own)]
    forgets = [taste.subject for taste in quoted if taste.stance == FORGET]
    found = (_claim(taste, own) for taste in quoted if taste.stance != FORGET)
    claims = list(dict.fromkeys(filter(None, found)))
    if tastes and not (claims or forgets):
        return None
    if "quoted" in flags:
        own = structure.GAP.join(dict.fromkeys(claim.quote for claim in claims))
    return Reading(
        text=text,
        claims=tuple(claim for claim in claims if not is_told(claim)),
        told=tuple(claim for claim in claims if is_told(claim) and claim.lasting),
        forgets=tuple(forgets),
        own=None if own == text else own,
        request="request" in flags,
        agrees="yes" in flags if ("yes" in flags) != ("no" in flags) else None,
        indifferent="any" in flags,
        wants_none="none" in flags,
        one_off="once" in flags and "change" not in flags,
        change="change" in flags,
    )


def _claim(taste: Any, text: str) -> Claim | None:
    """The taste as a claim, if the person's words bear it out."""
    subject, stance = " ".join(taste.subject.split()), STANCES[taste.stance]
    quote = _quoted(taste.quote, text)
    if not quote or not WORD.search(subject):
        return None
    until, about = taste.until.strip(), taste.about.strip()
    # An invented end or owner must not weaken a limit.
    until, about = (words if _quoted(words, text) else "" for words in (until, about))
    if stance.verbatim:
        return Claim(
            subject=subject,
            stance=stance,
            quote=quote,
            sure=SURE_OF_NAMED,
            ends=until or None,
            lasting=taste.lasting,
            restated=True,
        )
    number = number_in(subject) if stance.bound else None
    if stance.bound and number is None:
        number = number_in(quote)
        subject = f"{number or 0:.12g} {subject}"
    if stance.bound and (number is None or not _states(number, quote)):
        return None
    named = bool(find_names(text, [subject]))
    if stance is Stance.LIFTED and not named:
        # A model's guess must not end an allergy.
        stance = Stance.FINE
    when = taste.when.strip() or None
    if when and (named or stance.firm) and set(stems(when)).isdisjoint(stems(text)):
        # Nor may an invented condition narrow one.
        when = None
    return Claim(
        subject=subject,
        stance=stance,
        quote=quote,
        start=len(OPENINGS[stance]),
        sure=SURE_OF_NAMED if named else SURE_OF_INFERRED,
        when=when,
        lasting=taste.lasting,
        number=number,
        ends=until or None,
        about=re.sub(r"^(?:my|our) ", "", about, flags=re.IGNORECASE) or None,
        restated=True,
    )


def _quoted(quote: str, text: str) -> str | None:
    """The stretch of `text` that has the words of `quote`, whatever its case or punctuation."""
    pattern = r"[\W_]*".join(map(re.escape, WORD.findall(quote)))
    found = re.search(pattern + "[.!?。]*", text, re.IGNORECASE) if pattern else None
    return found.group() if found else None


def _states(number: float, quote: str) -> bool:
    """Whether the number is in the words, or they have no digits to check it by."""
    digits = re.sub(r"\D", "", quote)
    return not digits or re.sub(r"\D", "", f"{number:.12g}").strip("0") in digits
