"""Interpret: what a message asks for, of these options."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from anyio import to_thread

from penchant.domain.catalogue import Catalogue
from penchant.domain.constraints import FIRM, GUESS, Condition, Constraints, Order, Term
from penchant.domain.evidence import Claim, Stance
from penchant.domain.words import stems
from penchant.language.descriptions import are_descriptions
from penchant.language.matching import find_names
from penchant.language.pointers import position
from penchant.language.readers.base import Reading
from penchant.language.readers.passages import SENTENCE_END
from penchant.language.requests import bounds, grading, mentions, paraphrases, polarity
from penchant.language.requests.conditions import conditions_of
from penchant.language.requests.exclusions import exclusions_left
from penchant.language.requests.index import Index
from penchant.language.requests.mentions import Mention
from penchant.language.requests.message import INDIFFERENCE, Attitude, Message
from penchant.limits.spotting import people_in
from penchant.limits.table import FoodMention
from penchant.pipeline import foods
from penchant.pipeline.filter import scope_of
from penchant.pipeline.read import lasts, limits_in
from penchant.pipeline.services import Services

POINTED_WORDS = 18
"""The longest sentence in which the reader's word on what is wanted counts."""
SAMPLE = 20
"""How many labels show whether the options are descriptions and not names."""

Graded = list[tuple[int, Condition | Order]]
"""Bounds and orders, each after its place in the message."""


@dataclass(frozen=True, kw_only=True)
class Interpretation:
    """One message, before it is added to what the conversation has asked for already."""

    text: str
    constraints: Constraints
    dropped: frozenset[Term | str] = frozenset()
    """The terms and attributes that they no longer care about."""

    @property
    def is_search(self) -> bool:
        conditions, order = self.constraints.conditions, self.constraints.order
        return bool(order or self.dropped or any(c.sure >= GUESS for c in conditions))


async def interpret(
    reading: Reading,
    catalogue: Catalogue,
    services: Services,
    *,
    earlier: Constraints | None = None,
    offered: str | None = None,
    expected: str = "",
) -> Interpretation:
    """The catalogue's own words come first, and embeddings settle what is left.

    Args:
        earlier: What the conversation has asked for so far.
        offered: The id of the last offer, which "cheaper" compares with.
        expected: The attribute that a bare number would be about.
    """
    index = await to_thread.run_sync(Index.of, catalogue)
    # Whoever says what their son loves, while shopping, is shopping for him.
    others = [replace(claim, lasting=False, about=None) for claim in reading.told if claim.about]
    reading = replace(reading, claims=(*filter(_is_pointed, reading.claims), *others))
    message = Message(_in_english(reading), reading.claims, expected)
    for limit in limits_in(reading):
        for match in find_names(message.text, [limit.subject]):
            message.take(match.start, match.end)
    prose = _labels_are_prose(index)
    named = () if prose else await foods.foods_in(message, index, services)
    found = [*foods.avoided(message, named, index)]
    if prose:
        names, graded = await to_thread.run_sync(_against_prose, message, index)
    else:
        place = catalogue.places.get(offered or "")
        names, graded = await to_thread.run_sync(_by_words, message, index, reading, earlier, place)
    found += names
    if not prose and not reading.unreadable:
        found += foods.wanted(message, named, index)
        found = _either(found, await _by_meaning(message, index, found, named, earlier, services))
    ranges = [(start, one) for start, one in graded if isinstance(one, Condition)]
    if not reading.unreadable:
        ranges = await polarity.bounds_as_meant(message, ranges, services.local_reader)
        found = await polarity.mentions_as_meant(message, found, services.local_reader)
        found += await exclusions_left(message, index, found, services.embedder)
    conditions = conditions_of(message, found, ranges, index)
    orders = [order for _, order in graded if isinstance(order, Order)]
    checked = (c for c in conditions if c.sure >= FIRM and (c.terms or c.is_range))
    exact = {word for condition in checked for word in stems(condition.said)}
    exact |= {word for order in orders for word in stems(order.said)}
    wishes = (
        replace(claim, lasting=False)
        for claim in reading.claims
        if not (lasts(claim) or claim.stance.bound or claim.stance is Stance.LIFTED)
        if exact.isdisjoint(stems(claim.subject)) or claim.stance is Stance.STATED
    )
    dropped = (term for m in found if m.attitude is Attitude.DROPPED for term in m.terms)
    return Interpretation(
        text=reading.text,
        constraints=Constraints(
            conditions=conditions,
            order=next(reversed(orders), None),
            wishes=tuple(wishes),
            people=people_in(reading.text),
        ),
        dropped=frozenset([*dropped, *_released(message, index)]),
    )


def _is_pointed(claim: Claim) -> bool:
    """In a long sentence, the reader takes many a passing noun for a wish."""
    if claim.lasting or claim.restated or not claim.stance.positive:
        return True
    sentences = (one for one in SENTENCE_END.split(claim.quote) if claim.subject in one)
    return len(next(sentences, "").split()) <= POINTED_WORDS


def _in_english(reading: Reading) -> str:
    """The text, and a chat model's English for whatever it found in other words."""
    said = set(stems(reading.text))
    restated = (c for c in reading.claims if c.restated and not said.issuperset(stems(c.subject)))
    sentences = (claim.sentence for claim in restated if not claim.lasting or claim.stance.bound)
    return "\n".join([reading.text, *sentences])


def _labels_are_prose(index: Index) -> bool:
    """A request that shares a word with a sentence has not asked for it."""
    return not index.columns and are_descriptions(o.label for o in index.catalogue[:SAMPLE])


def _against_prose(message: Message, index: Index) -> tuple[list[Mention], Graded]:
    """Only whole labels, bounds and exclusions count. The score weighs the rest."""
    found = [*mentions.names_in(message, index, long=True)]
    graded: Graded = [*bounds.bounds_in(message, (), ~index.mask())]
    words = (_with_attitude(message, mention) for mention in mentions.words_of(message, index))
    return [*found, *(word for word in words if word.attitude is Attitude.UNWANTED)], graded


def _by_words(
    message: Message,
    index: Index,
    reading: Reading,
    earlier: Constraints | None,
    offered: int | None,
) -> tuple[list[Mention], Graded]:
    """Each step takes the words that it understands, so the more specific ones go first."""
    mentions.respell(message, index)
    found = [*mentions.names_in(message, index, long=True)]
    named = index.matcher.find(message.text, message.words)
    kinds = [
        term
        for m in named
        for name in m.names
        for term in index.names[name]
        if term.field == "kind"
    ]
    message.kind_starts = {
        m.start for m in named if any(index.names[n][0].field == "kind" for n in m.names)
    }
    scope = scope_of(index, kinds or _kinds(earlier))
    columns = [column for column in index.columns.values() if (column.present & scope).any()]
    graded: Graded = [
        *bounds.bounds_in(message, columns, scope),
        *grading.grades_in(message, index, columns, scope, offered),
    ]
    found += mentions.names_in(message, index, long=False)
    graded += grading.levels_in(message, columns)
    found += mentions.colours_in(message, index)
    found += mentions.words_of(message, index)
    found += mentions.abbreviations_in(message, index)
    # In a conversation, "the second one" counts among what was shown, which is not known here.
    for claim in reading.claims if earlier is None else ():
        place = position(claim.subject, index.size) if claim.stance.positive and not found else None
        if place is not None and (start := message.text.find(claim.subject)) >= 0 and not graded:
            term = Term("item", index.catalogue[place].label)
            found.append(Mention(start=start, end=start + len(claim.subject), terms=(term,)))
    found.sort(key=lambda mention: mention.start)
    return [_with_attitude(message, m) for m in mentions.one_kind(message, found)], graded


def _with_attitude(message: Message, mention: Mention) -> Mention:
    if mention.attitude is not Attitude.WANTED:
        return mention
    attitude = message.attitude(mention.start, mention.end)
    is_kind = any(term.field == "kind" for term in mention.terms)
    if is_kind and not message.is_negated(mention.start, mention.end):
        # "I hate red lamps" is still about lamps.
        attitude = Attitude.WANTED
    return replace(mention, attitude=attitude)


def _kinds(constraints: Constraints | None) -> list[Term]:
    conditions = constraints.conditions if constraints else ()
    return [term for c in conditions if c.field == "kind" and c.wanted for term in c.terms]


async def _by_meaning(
    message: Message,
    index: Index,
    found: Sequence[Mention],
    named: Sequence[FoodMention],
    earlier: Constraints | None,
    services: Services,
) -> list[Mention]:
    wanted = [m for m in found if m.attitude is Attitude.WANTED and m.sure >= GUESS]
    kinds = [term for mention in wanted for term in mention.terms if term.field == "kind"]
    guessed = []
    names_item = any(term.field == "item" for mention in wanted for term in mention.terms)
    if len(index.kinds) > 1 and not kinds and not names_item:
        meant = await paraphrases.kinds_meant(
            message, index, services.embedder, surely=bool(wanted or _kinds(earlier))
        )
        guessed += meant
        kinds = [term for mention in meant for term in mention.terms]
    scope = scope_of(index, kinds or _kinds(earlier))
    settled = {term.attribute for m in wanted if m.sure >= FIRM for term in m.terms}
    values = await paraphrases.values_meant(message, index, scope, settled, services.embedder)
    # Another name for the kind, such as "earbuds", is no value that the catalogue lacks.
    values = [m for m in values if m.terms or all(m.start != k.start for k in guessed if k.terms)]
    if index.columns and not index.has_places and not names_item:
        dishes = {message.text[a:b].lower(): food.name for (food, *_), a, b, _ in named}
        values += await paraphrases.items_meant(message, index, scope, dishes, services.embedder)
    return _without_idle_lack([*guessed, *(_with_attitude(message, m) for m in values)], guessed)


def _without_idle_lack(found: list[Mention], kinds: list[Mention]) -> list[Mention]:
    """A thing that the shop lacks, such as "tents", is unmet only if a guess stands in for it."""
    guesses = [m for m in found if m.terms]
    settled = not guesses or any(m.sure >= FIRM or m.terms[0].field == "item" for m in guesses)
    return [m for m in found if m.terms or m not in kinds or not settled]


def _either(by_words: list[Mention], by_meaning: list[Mention]) -> list[Mention]:
    """A place for sushi may have that in its name, or be Japanese."""
    found = list(by_meaning)
    for mention in by_words:
        same = (
            m
            for m in by_meaning
            if m.start <= mention.start < m.end and m.attitude is mention.attitude
        )
        terms = tuple(term for other in same for term in other.terms if term.field == "value")
        if terms and mention.terms[0].field == "word":
            found = [m for m in found if m.terms or not m.start <= mention.start < m.end]
            mention = replace(mention, terms=mention.terms + terms)
        found.append(mention)
    return found


def _released(message: Message, index: Index) -> Iterator[str]:
    """The attributes in "any colour" and "forget the budget"."""
    for word in message.words:
        before, after = message.before(word.start), message.after(word.end)
        any_one = before.endswith(("any ", "whatever ", "whichever "))
        if any_one or INDIFFERENCE.search(before) or INDIFFERENCE.search(after):
            yield from (c.attribute for c in index.columns.values() if c.named_by(word.text))
