"""The catalogue's own kinds, labels, values and words in a message, typos allowed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from penchant.domain.constraints import FAINT, FIRM, GUESS, Term
from penchant.domain.evidence import Claim
from penchant.domain.roles import Role
from penchant.domain.words import stem
from penchant.language import spelling
from penchant.language.matching import Match, Word, singular, words_in
from penchant.language.requests.index import Index
from penchant.language.requests.lexicon import ACTIVITIES, COMMON_WORDS, SHADES, telling_stems
from penchant.language.requests.message import Attitude, Message

OWNED = re.compile(r"\b(?:my|our|his|her|their|these|this|those)\s+(?:\w+\s+)?$")
"""What they already have is not what they ask for: "a bag for my laptop"."""
SERVES = re.compile(r"\b(?:for|with|into|beside|next to|to match)\s+(?:an?\s+|the\s+)?$")
INGREDIENT = re.compile(r"\b(?:with|w|has|have|containing|includes?|for|of)\s+(?:\w+\s+)?$")
FEATURE = re.compile(r"\b(?:with|has)\s+(?:an?\s+)?$")
DENIAL = re.compile(r"^(?:un|non)|(?:free|less)$", re.IGNORECASE)
"""As in "unlined" and "sleeveless"."""
RARE, COMMON = 3, 60
"""In uses of a word per million."""
MOST_RESPELT, NAME_REACH = 40, 5


@dataclass(frozen=True, kw_only=True)
class Mention:
    start: int
    end: int
    terms: tuple[Term, ...]
    """What it may stand for. With none, it is something that the catalogue lacks."""
    sure: float = FIRM
    attribute: str = ""
    attitude: Attitude = Attitude.WANTED


def respell(message: Message, index: Index) -> None:
    """Put the catalogue's words in place of slips for them."""
    words, known = message.words, index.words
    doubtful = [w for w in message.leftovers() if singular(w.text) not in known.known]
    for word in doubtful[:MOST_RESPELT]:
        if stem(word.text) in known.named or word.text in SHADES:
            continue
        at, usage = words.index(word), spelling.per_million(word.text)
        tried = {
            meant: _names_around(message, index, at, meant)
            for meant in spelling.nearest(word.text, known.spellings)
        }
        # A real word is a slip only inside a longer name, or as a name that is a letter out.
        inside = [
            one
            for one, own in tried.items()
            if any(m.end - m.start > len(word.text) + 1 for m in own)
        ]
        if not (meant := next(iter([*inside, *tried]), None)) or usage >= COMMON:
            continue
        alone, lost_letter = len(doubtful) == 1, len(meant) == len(word.text) + 1
        is_label = any(name in index.labels for match in tried[meant] for name in match.names)
        stands_out = usage < RARE or message.is_capitalised(word.start) or alone
        named = is_label and stands_out and (lost_letter or (usage < RARE and alone))
        if inside or named or not (usage or index.matcher.find(word.text)):
            words[at] = word._replace(text=meant)


def _names_around(message: Message, index: Index, at: int, meant: str) -> list[Match]:
    """The names that the word at this place would be part of, if it were spelt as `meant`."""
    words, word = message.words, message.words[at]
    nearby = [
        *words[max(at - NAME_REACH, 0) : at],
        word._replace(text=meant),
        *words[at + 1 :][:NAME_REACH],
    ]
    return [m for m in index.matcher.find(message.text, nearby) if m.start <= word.start < m.end]


def names_in(message: Message, index: Index, *, long: bool) -> Iterator[Mention]:
    """Whole names: those of several words or with digits if `long`, and otherwise the rest."""
    matches = index.matcher.find(message.text, message.words)
    for match in sorted(matches, key=lambda match: match.start - match.end):
        said = message.text[match.start : match.end]
        is_long = not said.isalpha() and any(map(str.isalpha, said))
        wanted = (is_long or not long) and message.is_free(match.start, match.end)
        if wanted and (mention := _named(message, index, match)):
            message.take(match.start, match.end)
            yield mention


def _named(message: Message, index: Index, match: Match) -> Mention | None:
    start, end = match.start, match.end
    said = message.text[start:end]
    terms = list(dict.fromkeys(term for name in match.names for term in index.names[name]))
    beside = [*words_in(message.before(start))[-1:], *words_in(message.after(end))[:1]]
    pointed = [
        term
        for term in terms
        if term.field == "value" and not (column := index.columns[term.attribute]).is_flag
        if any(column.named_by(word.text) for word in beside)
    ]
    words = words_in(said)
    is_value = len(words) == 1 and len(said) > 2 and terms[0].field == "value"
    marked = bool(
        pointed
        or len(words) == len(message.words)
        or message.claim_on(start, end)
        or (is_value and message.qualifies_kind(end))
    )
    if message.text[start - 1 : start] == "'" or not (marked or any(map(str.isalpha, said))):
        return None
    everyday = all(singular(word.text) in COMMON_WORDS or len(word.text) < 2 for word in words)
    kinds = [term for term in terms if term.field == "kind"]
    if everyday and not (marked or kinds or (message.is_capitalised(start) and said != "I")):
        return None
    terms = pointed or kinds or terms
    # A title that is an ordinary word may be meant as that word.
    titled = said.islower() and all(_is_title(term, index) for term in terms) and len(words) == 1
    sure = GUESS if titled and not marked and spelling.per_million(said) > COMMON else FIRM
    answers = any(term.attribute == message.expected for term in terms if term.attribute)
    if OWNED.search(message.before(start)) and not (
        pointed or answers or message.claim_on(start, end)
    ):
        sure = FAINT
    return Mention(start=start, end=end, terms=tuple(terms), sure=sure)


def _is_title(term: Term, index: Index) -> bool:
    if term.field != "value":
        return term.field == "item" and not term.name.islower()
    column = index.columns[term.attribute]
    return len(column.values) > index.size / 3 > 5


def one_kind(message: Message, mentions: Sequence[Mention]) -> Iterator[Mention]:
    """Of several kinds, "laptop backpack" and "a backpack for a laptop" ask for only one."""
    kinds = [m for m in mentions if m.terms and m.terms[0].field == "kind"]

    def serves_another(mention: Mention) -> bool:
        modifies = any(
            not message.text[mention.end : k.start].strip()
            for k in kinds
            if k.start > mention.start
        )
        follows = kinds[0] is not mention and SERVES.search(message.before(mention.start))
        return modifies or bool(follows) or mention.sure < FIRM

    asked_for = [mention for mention in kinds if not serves_another(mention)] or kinds[:1]
    for mention in mentions:
        if mention in kinds and mention not in asked_for:
            words = words_in(message.text[mention.start : mention.end])
            yield replace(mention, terms=(Term("word", stem(words[-1].text)),), sure=FAINT)
        else:
            yield replace(mention, sure=FIRM) if mention in kinds else mention


def words_of(message: Message, index: Index) -> Iterator[Mention]:
    """Single words out of labels, values and descriptions."""
    known = index.words
    for word in list(message.leftovers()):
        key = stem(word.text)
        denied = stem(DENIAL.sub("", word.text))
        if denied in known.named and key not in known.named:
            message.take(word.start, word.end)
            term = Term("word", denied)
            yield Mention(start=word.start, end=word.end, terms=(term,), attitude=Attitude.UNWANTED)
        elif sure := _word_certainty(message, index, word):
            if sure >= GUESS and not (index.has_places and key in known.in_labels):
                message.take(word.start, word.end)
            yield Mention(start=word.start, end=word.end, terms=(Term("word", key),), sure=sure)


def _word_certainty(message: Message, index: Index, word: Word) -> float:
    key, known = stem(word.text), index.words
    if key not in known.named and key not in known.described and key not in known.denied:
        return 0
    if any(
        column.named_by(word.text) == 1 and not column.is_flag for column in index.columns.values()
    ):
        return 0
    if message.attitude(word.start, word.end) is not Attitude.WANTED:
        return FIRM
    before, tagged = message.before(word.start), message.claim_on(word.start, word.end)
    if message.qualifies_kind(word.end) and not OWNED.search(before) and index.columns:
        return FIRM
    if word.text.isdigit():
        previous = words_in(before)[-1:]
        return GUESS * bool(previous and stem(previous[0].text) in known.in_labels)
    if not any(column.role is not Role.AMOUNT for column in index.columns.values()):
        # Among bare labels, "a drink" does not ask for the energy drink.
        return FIRM * bool(message.is_fragment or (tagged and _is_name(tagged, before, index)))
    if OWNED.search(before) and not tagged:
        return FAINT
    if index.kinds and any(singular(word.text) in things for things in ACTIVITIES.values()):
        # "Some music" asks for a sort of thing, and not for a song with that word in its title.
        return FAINT
    usage = spelling.per_million(word.text)
    pointed = tagged or message.is_capitalised(word.start) or FEATURE.search(before)
    if not (pointed or message.is_brief_at(word.start) or index.matcher.find(word.text)):
        return FAINT
    if len(known.in_labels.get(key, ())) > 1 and message.is_brief and not index.has_places:
        # Several labels share it, as they would a value: a "queen" mattress.
        return FIRM if usage < COMMON or message.is_fragment else GUESS
    if key in known.named:
        return FIRM if tagged or usage < RARE else GUESS if usage < COMMON else FAINT
    if tagged and INGREDIENT.search(before):
        return FIRM
    return GUESS if tagged or usage < RARE or FEATURE.search(before) else FAINT


def _is_name(wish: Claim, before: str, index: Index) -> bool:
    """Whether a wish names a thing. "Something calming" and "a healthy snack" only describe one."""
    described = re.search(r"\b(?:some|any)thing \W*$", before)
    return not described and telling_stems(wish.subject) <= index.words.named.keys()


def abbreviations_in(message: Message, index: Index) -> Iterator[Mention]:
    """Initials and first letters: "SF" and "NYC" for those cities, "ATL" for Atlanta."""
    for word in list(message.leftovers()):
        said = message.text[word.start : word.end]
        if len(said) > 4 or not (said.isupper() or not spelling.per_million(word.text)):
            continue
        terms = [
            Term("value", value, attribute)
            for attribute, column in index.columns.items()
            if column.role is Role.TASTE
            for short in ({word.text, word.text[:-1]} if said.isupper() else {word.text})
            for value in index.abbreviations(attribute).get(short, ())
        ]
        if terms:
            # Where several have those initials, it is the one that people know best.
            best = max(terms, key=lambda term: index.places(term).sum())
            sure = FIRM if len(terms) == 1 and said.isupper() else GUESS
            if sure == FIRM:
                message.take(word.start, word.end)
            yield Mention(start=word.start, end=word.end, terms=(best,), sure=sure)


def colours_in(message: Message, index: Index) -> Iterator[Mention]:
    """A colour that is no value: a shade of one that is, or else one that is not stocked."""
    columns = [column for column in index.columns.values() if "colour" in column.topics]
    for word in (word for word in list(message.leftovers()) if word.text in SHADES and columns):
        terms = tuple(
            Term("value", value, column.attribute)
            for column in columns
            for value in column.values
            if any(word.text in (own.text, SHADES.get(own.text)) for own in words_in(value))
        )
        message.take(word.start, word.end)
        mention = Mention(
            start=word.start, end=word.end, terms=terms, attribute=columns[0].attribute
        )
        yield mention
        if not terms:
            basic = Term("value", SHADES[word.text], columns[0].attribute)
            # Whoever rules out navy cannot be promised that a "blue" one is not.
            ruled_out = message.attitude(word.start, word.end) is Attitude.UNWANTED
            yield replace(mention, terms=(basic,), sure=FIRM if ruled_out else GUESS)
