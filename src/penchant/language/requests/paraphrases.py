"""What the words that are left mean in the catalogue's terms, by their embeddings."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from penchant.domain.constraints import FAINT, FIRM, GUESS, Term
from penchant.domain.options import spoken
from penchant.domain.roles import Role
from penchant.domain.vectors import Vector, Vectors
from penchant.language import spelling
from penchant.language.embedder import Embedder
from penchant.language.matching import singular
from penchant.language.requests.index import YES, Column, Index, Mask
from penchant.language.requests.lexicon import ACTIVITIES
from penchant.language.requests.mentions import RARE, Mention
from penchant.language.requests.message import Message

MOST_PHRASES, MOST_VALUES, KIND_EXAMPLES = 24, 200, 6
AS_ALIKE = 0.8
"""A rival is at least this share as like the values as they are like each other."""
MARKED = 0.1
"""How much more a marked phrase counts."""
ASKED_FOR = re.compile(
    r"\b(?:want|feel like|craving|fancy|sells?|serves?|got any|you have|you do)"
    r"(?: an?| any| some)? $"
)
PLACE_WORDS = ("", "in", "near", "around", "at", "to", "is")
"""What stands before the name of a place."""


class Phrase(NamedTuple):
    text: str
    start: int
    end: int
    marked: bool
    """The reader took it for something wanted or unwanted, or it is a name or a rare word."""
    in_brief: bool = True
    """Its sentence is short, or points to it. Otherwise, only another name for a value counts."""


class Paraphrase(NamedTuple):
    phrase: Phrase
    column: Column
    score: float
    relation: Literal["same", "near", "rival"]
    """The phrase is another name for a value, is near to one, or is one that no option has."""


def _phrases(message: Message, index: Index) -> list[Phrase]:
    attributes = {word for c in index.columns.values() if not c.is_flag for word in c.words}
    words = [
        w for w in message.leftovers() if w.text.isalpha() and singular(w.text) not in attributes
    ]
    spans = [(word.start, word.end) for word in words]
    spans += [
        (first.start, second.end)
        for first, second in zip(message.words, message.words[1:], strict=False)
        if message.is_free(first.start, second.end)
        if (gap := message.text[first.end : second.start]) == "-"
        or (gap == " " and first in words and second in words)
    ]

    def phrase(start: int, end: int) -> Phrase:
        text = message.text[start:end].lower()
        rare = text.isalpha() and spelling.per_million(text) < RARE
        brief = message.is_brief_at(start)
        stands_out = message.is_capitalised(start) or (brief and (rare or "-" in text))
        wanted = message.qualifies_kind(end) or ASKED_FOR.search(message.before(start))
        marked = bool(message.claim_on(start, end) or stands_out or wanted)
        return Phrase(text, start, end, marked, brief or bool(stands_out or wanted))

    phrases = [phrase(*span) for span in spans[: 4 * MOST_PHRASES]]
    return sorted(phrases, key=lambda found: not found.marked)[:MOST_PHRASES]


async def kinds_meant(
    message: Message, index: Index, embedder: Embedder, *, surely: bool
) -> list[Mention]:
    """The kinds that a message is about without naming one. `surely` takes only another name."""
    phrases = _phrases(message, index)
    for word in (word for word in message.words if word.text in ACTIVITIES):
        if re.search(r"\b(?:to|i|we|can|should)\s+$", message.before(word.start)):
            phrases = [phrase for phrase in phrases if phrase.start != word.start]
            phrases += [
                Phrase(thing, word.start, word.end, False) for thing in ACTIVITIES[word.text]
            ]
    if not phrases:
        return []
    described = {
        kind: f"{kind}: {', '.join(index.catalogue[at].label for at in places[:KIND_EXAMPLES])}"
        for kind, places in list(index.kinds.items())[:MOST_VALUES]
    }
    texts = [message.text, *(phrase.text for phrase in phrases), *described, *described.values()]
    vectors, cutoffs = await embedder.embed(texts), embedder.cutoffs

    def likeness(phrase: Phrase, kind: str) -> float:
        # A smartwatch is a watch.
        is_head = len(phrase.text) > 3 and singular(kind).endswith(singular(phrase.text))
        return float(vectors[phrase.text] @ vectors[kind]) + 2 * cutoffs.clear_lead * is_head

    def score(kind: str) -> float:
        whole = max(float(vectors[message.text] @ vectors[one]) for one in (kind, described[kind]))
        return (max(likeness(phrase, kind) for phrase in phrases) + whole) / 2

    scores = {kind: score(kind) for kind in described}
    best = max(scores, key=scores.__getitem__)
    phrase = max(phrases, key=lambda one: likeness(one, best))
    named = likeness(phrase, best) >= cutoffs.same_kind
    unknown = Mention(start=phrase.start, end=phrase.end, terms=())
    is_lacking = phrase.marked and ASKED_FOR.search(message.before(phrase.start))
    lacking = [unknown] if is_lacking and not (named or surely) else []
    if not named and (surely or scores[best] < cutoffs.about_a_kind):
        return lacking
    near = (kind for kind in scores if scores[kind] >= scores[best] - cutoffs.kind_margin)
    return [replace(unknown, terms=tuple(Term("kind", k) for k in near), sure=GUESS), *lacking]


async def values_meant(
    message: Message, index: Index, scope: Mask, settled: set[str], embedder: Embedder
) -> list[Mention]:
    """For each attribute that is not `settled`, the value that some phrase is closest to."""
    columns = [
        column
        for column in index.columns.values()
        if column.role is Role.TASTE and (column.present & scope).any()
        if column.attribute not in settled or column.is_list
        if len(column.values) <= MOST_VALUES and column.numbers is None
    ]
    phrases = [phrase for phrase in _phrases(message, index) if phrase.marked or phrase.in_brief]
    if not columns or not phrases:
        return []
    kinds = [kind for kind, places in index.kinds.items() if scope[places[0]]][:MOST_VALUES]
    texts = [text for column in columns for texts in _texts(column) for text in texts]
    general = [*kinds, *(spoken(column.attribute) for column in columns if not column.is_flag)]
    vectors = await embedder.embed([*texts, *general, *(phrase.text for phrase in phrases)])
    found = [
        paraphrase
        for column in columns
        for paraphrase in _paraphrases(message, column, phrases, general, vectors, embedder)
    ]
    mentions: list[Mention] = []
    for paraphrase in sorted(found, key=lambda one: -one.score - MARKED * one.phrase.marked):
        if message.is_free(paraphrase.phrase.start, paraphrase.phrase.end):
            message.take(paraphrase.phrase.start, paraphrase.phrase.end)
            mentions += await _mentions(paraphrase, vectors, embedder)
    return mentions


async def items_meant(
    message: Message, index: Index, scope: Mask, foods: Mapping[str, str], embedder: Embedder
) -> list[Mention]:
    """The options whose label is like a phrase. For `foods`, their contents decide if none is."""
    phrases = [p for p in _phrases(message, index) if p.marked or message.is_fragment]
    if not phrases or scope.sum() > MOST_VALUES:
        return []
    labels = [index.catalogue[place].label for place in np.flatnonzero(scope)]
    vectors = await embedder.embed([*labels, *(phrase.text for phrase in phrases)])
    matrix, cutoffs, found = np.stack([vectors[one] for one in labels]), embedder.cutoffs, []
    for text, start, end, *_ in phrases:
        scores = matrix @ vectors[text]
        best, is_food = float(scores.max()), text in foods
        alike = best >= (cutoffs.same_dish if is_food else cutoffs.same_item)
        if (alike or is_food) and message.is_free(start, end):
            near = np.flatnonzero(scores >= best - cutoffs.clear_lead) if alike else ()
            terms = tuple(Term("item", labels[at]) for at in near) or (Term("food", foods[text]),)
            found.append(Mention(start=start, end=end, terms=terms, sure=GUESS if alike else FIRM))
            message.take(start, end)
    return found


async def _mentions(paraphrase: Paraphrase, vectors: Vectors, embedder: Embedder) -> list[Mention]:
    phrase, column, score, relation = paraphrase
    values, named = [YES] if column.is_flag else list(column.values), _texts(column)[1]
    # "Pizza" is like seafood, but "pizza cuisine" is more like "Italian cuisine".
    in_context = f"{phrase.text} {spoken(column.attribute).lower()}"
    vector = vectors[phrase.text] + (await embedder.embed([in_context]))[in_context]
    scores = np.stack([vectors[text] for text in named]) @ vector / 2
    best, *rest = np.argsort(-scores)[:2].tolist()
    mention = Mention(start=phrase.start, end=phrase.end, terms=(), attribute=column.attribute)
    sure = FIRM if relation == "same" else min(GUESS + score / 4 + 2 * MARKED * phrase.marked, 0.95)
    if relation != "same" and not phrase.in_brief:
        terms = (Term("value", values[best], column.attribute),)
        return [replace(mention, terms=terms, sure=FAINT)]
    found = [
        replace(
            mention, terms=(Term("value", values[best], column.attribute),), sure=round(sure, 3)
        )
    ]
    if (
        relation != "same"
        and rest
        and len(values) > 3
        and scores[best] - scores[rest[0]] < embedder.cutoffs.clear_lead
    ):
        found.append(
            replace(mention, terms=(Term("value", values[rest[0]], column.attribute),), sure=GUESS)
        )
    return [*found, mention] if relation == "rival" else found


def _texts(column: Column) -> tuple[list[str], list[str]]:
    """Each value by itself, and with the name of its attribute."""
    name = spoken(column.attribute).lower()
    if column.is_flag:
        return [name], [name]
    return list(column.values), [f"{value} {name}" for value in column.values]


def _paraphrases(
    message: Message,
    column: Column,
    phrases: list[Phrase],
    general: list[str],
    vectors: Vectors,
    embedder: Embedder,
) -> Iterator[Paraphrase]:
    cutoffs = embedder.cutoffs
    bare, named = (np.stack([vectors[text] for text in texts]) for texts in _texts(column))
    for phrase in phrases:
        if "place" in column.topics and not _is_placed(message, phrase):
            continue
        vector = vectors[phrase.text]
        scores = (bare @ vector + named @ vector) / 2
        score = float(scores.max())
        lead = score - float(np.sort(scores)[-2]) if len(scores) > 1 else score
        # "Dinner" is closer to "restaurant" than to any cuisine, and so asks for none.
        broad = max((float(vectors[text] @ vector) for text in general), default=0.0)
        specific = spelling.per_million(phrase.text) < RARE and " " not in phrase.text
        margin = -np.inf if specific else cutoffs.clear_lead * (-1 if phrase.marked else 1)
        least = (
            cutoffs.related_value if phrase.marked and not column.is_flag else cutoffs.close_value
        )
        same = score >= cutoffs.same_value and lead >= cutoffs.clear_lead and score > broad
        rival = not same and _is_rival(message, phrase, column, bare, vector, embedder)
        if not (same or rival or score >= max(least, broad + margin)):
            continue
        yield Paraphrase(phrase, column, score, "same" if same else "rival" if rival else "near")


def _is_placed(message: Message, phrase: Phrase) -> bool:
    before = message.before(phrase.start).strip().rpartition(" ")[2]
    return phrase.marked and before in PLACE_WORDS


def _is_rival(
    message: Message,
    phrase: Phrase,
    column: Column,
    values: Vector,
    vector: Vector,
    embedder: Embedder,
) -> bool:
    """Whether the phrase is one more value of the attribute, which no option has."""
    if not phrase.marked or column.is_list or len(values) < 2:
        return False
    to_values = float((values @ vector).mean())
    if "place" in column.topics:
        # Lisbon is a rival of Porto, and none of "seafront".
        return column.has_names and to_values >= embedder.cutoffs.another_place
    among = float((values @ values.T).sum() - len(values)) / (len(values) ** 2 - len(values))
    tagged = bool(message.claim_on(phrase.start, phrase.end) or message.qualifies_kind(phrase.end))
    return tagged and to_values >= max(among * AS_ALIKE, embedder.cutoffs.another_value)
