"""A catalogue laid out for matching: which options have each kind, value, word and number."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from penchant.domain.catalogue import Catalogue
from penchant.domain.constraints import Term
from penchant.domain.roles import Role, name_words
from penchant.domain.units import DATE, Unit, amount_in, dates_in, unit_named
from penchant.domain.words import folded, stem
from penchant.language.matching import Matcher, is_denied, singular, words_in
from penchant.language.requests.lexicon import (
    LADDERS,
    NAME_FILLERS,
    OPPOSITES,
    SYNONYMS,
    TOPICS,
    Ladder,
)

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]
_SYNONYMS = {singular(name): same for same in SYNONYMS for name in same}
USUAL_VALUES = 20
YES, NO = "true", "false"
"""The names of a flag's two values."""
FLAG_WORDS = {"yes": True, "no": False, YES: True, NO: False}


@dataclass(kw_only=True, eq=False)
class Column:
    attribute: str
    role: Role
    words: frozenset[str]
    """The telling words of its name."""
    topics: set[str]
    values: dict[str, list[int]]
    """The places of the options that have each value, unless it is free text or a date."""
    is_list: bool
    is_flag: bool
    has_names: bool
    """Some of its values have capitals."""
    present: Mask
    numbers: Numbers | None = None
    """Its amounts, its dates in days, or its levels on `ladder`. A missing one is NaN."""
    unit: Unit | None = None
    ladder: Ladder | None = None

    def named_by(self, word: str) -> float:
        """1 for a word of its name, less for another word on its topic, and otherwise 0."""
        word = singular(word)
        if word in self.words or stem(word) in map(stem, self.words):
            return 1.0
        return 0.7 * any(word in TOPICS.get(topic, ()) for topic in self.topics)


class Index:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.size = catalogue, len(catalogue)
        self.kinds: dict[str, list[int]] = defaultdict(list)
        self.labels: dict[str, list[int]] = defaultdict(list)
        for place, option in enumerate(catalogue):
            self.labels[option.label].append(place)
            if option.kind:
                self.kinds[folded(option.kind)].append(place)
        self.columns = {name: self._column(name, role) for name, role in catalogue.roles.items()}

    @staticmethod
    def of(catalogue: Catalogue) -> "Index":
        return catalogue.derived(Index, lambda: Index(catalogue))

    def mask(self, places: Iterable[int] = ()) -> Mask:
        mask = np.zeros(self.size, dtype=bool)
        mask[places if isinstance(places, list | np.ndarray) else list(places)] = True
        return mask

    def having(self, term: Term) -> Mask:
        if term.field == "kind":
            # An option of no kind may be of any.
            return self.places(term) | self.kindless
        return self.places(term)

    def places(self, term: Term) -> Mask:
        if term.field == "word":
            return self.mask(self.words.named.get(term.name, [])) | self.mask(
                self.words.described.get(term.name, [])
            )
        column = self.columns.get(term.attribute)
        table = {"kind": self.kinds, "item": self.labels}.get(term.field)
        return self.mask((table or (column.values if column else {})).get(term.name, []))

    @cached_property
    def kindless(self) -> Mask:
        return ~self.mask(place for places in self.kinds.values() for place in places)

    @cached_property
    def names(self) -> dict[str, list[Term]]:
        """The terms that each name in the catalogue stands for."""
        names: dict[str, list[Term]] = defaultdict(list)
        for kind in self.kinds:
            for name in other_names(kind, self.kinds):
                names[name].append(Term("kind", kind))
        for label in self.labels:
            names[label].append(Term("item", label))
        for attribute, column in self.columns.items():
            if column.is_flag:
                telling = [word for word in name_words(attribute) if singular(word) in column.words]
                for name in {" ".join(name_words(attribute)), " ".join(telling)}:
                    names[name].append(Term("value", YES, attribute))
                    if name.endswith("less"):
                        # The opposite of "wireless" is "wired".
                        opposite = f"{name.removesuffix('less').removesuffix('e')}ed"
                        names[opposite].append(Term("value", NO, attribute))
                for word in column.words & OPPOSITES.keys():
                    names[word].append(Term("value", YES, attribute))
                    for opposite in OPPOSITES[word]:
                        names[opposite].append(Term("value", NO, attribute))
            elif column.role in (Role.TASTE, Role.CONTENTS):
                for value in column.values:
                    for name in other_names(value, column.values):
                        names[name].append(Term("value", value, attribute))
        return names

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.names, singular)

    @cached_property
    def words(self) -> "Words":
        return Words(self)

    @cached_property
    def has_places(self) -> bool:
        """Whether the options are somewhere, as venues are. Their labels then say little."""
        return any("place" in column.topics for column in self.columns.values())

    @cached_property
    def usual_values(self) -> list[NDArray[np.intp]]:
        """The places of the options that have each of the commonest values of each taste."""
        tastes = (c.values.values() for c in self.columns.values() if c.role is Role.TASTE)
        commonest = (sorted(own, key=len, reverse=True)[:USUAL_VALUES] for own in tastes)
        return [np.array(places) for own in commonest for places in own]

    def abbreviations(self, attribute: str) -> dict[str, list[str]]:
        """The values of an attribute, by their initials or else their first three letters."""

        def make() -> dict[str, list[str]]:
            shortened = defaultdict(list)
            for value in self.columns[attribute].values:
                words = [word.text for word in words_in(value)]
                initials = "".join(word[0] for word in words)
                shortened[initials if len(words) > 1 else value[:3]].append(value)
            return shortened

        return self.catalogue.derived(("abbreviations", attribute), make)

    def _column(self, attribute: str, role: Role) -> Column:
        cells = [option.attributes.get(attribute) for option in self.catalogue]
        cells = [None if cell == "" else cell for cell in cells]
        if all(cell is None or str(cell).lower() in FLAG_WORDS for cell in cells):
            cells = [FLAG_WORDS.get(str(cell).lower()) for cell in cells]
        named = name_words(attribute)
        units = [unit for word in named if (unit := unit_named(word))]
        words = {singular(word) for word in named}
        topics = {topic for topic, own in TOPICS.items() if words & own}
        column = Column(
            attribute=attribute,
            role=role,
            words=frozenset(w for w in words - NAME_FILLERS if len(w) > 2 or not unit_named(w)),
            topics=topics or {unit.measure for unit in units},
            values=defaultdict(list),
            is_list=any(isinstance(cell, list) for cell in cells),
            is_flag=any(isinstance(cell, bool) for cell in cells),
            has_names=any(isinstance(cell, str) and not cell.islower() for cell in cells),
            present=np.array([cell is not None for cell in cells]),
            unit=units[-1] if units else None,
        )
        if role in (Role.TASTE, Role.CONTENTS):
            names: dict[object, str] = {}
            for place, cell in enumerate(cells):
                for value in cell if isinstance(cell, list) else [cell] * (cell is not None):
                    if value not in names:
                        names[value] = value_name(value)
                    column.values[names[value]].append(place)
        if not (column.is_list or column.is_flag) and role in (Role.TASTE, Role.AMOUNT, Role.DATE):
            _add_numbers(column, cells)
        return column


def other_names(name: str, rivals: Container[str] = ()) -> list[str]:
    """The name and its synonyms, less any that the catalogue uses for something else."""
    others = _SYNONYMS.get(singular(name), ())
    return [name, *(other for other in others if other not in rivals and f"{other}s" not in rivals)]


def value_name(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else folded(str(value))


def _add_numbers(column: Column, cells: Sequence[object]) -> None:
    """Give the column its numbers, if its values are amounts, dates or levels."""
    texts = {cell for cell in cells if isinstance(cell, str)}
    amounts = {text: amount for text in texts if (amount := amount_in(text))}
    ladder = next((LADDERS[topic] for topic in column.topics if topic in LADDERS), None)
    levels = {name: at for at, rung in enumerate(ladder.rungs if ladder else ()) for name in rung}
    parsed: dict[str, float]
    if len(amounts) == len(texts):
        parsed = {text: number for text, (number, _) in amounts.items()}
        if units := [unit for _, unit in amounts.values() if unit]:
            column.unit = Unit(units[0].measure, 1)
            column.topics = column.topics or {units[0].measure}
    elif column.role is Role.DATE:
        parsed = dates_in(texts)
        column.topics = {"date" if any(map(DATE.search, texts)) else "clock"}
    elif all(folded(text) in levels for text in texts):
        parsed, column.ladder = {text: levels[folded(text)] for text in texts}, ladder
    else:
        return
    numbers = [parsed.get(cell) if isinstance(cell, str) else cell for cell in cells]
    if any(number is not None for number in numbers):
        column.numbers = np.array(numbers, dtype=float)


class Words:
    """The places of the options that hold each word, by its stem."""

    def __init__(self, index: Index) -> None:
        self.named: dict[str, list[int]] = defaultdict(list)
        """In a label or a value."""
        self.described: dict[str, list[int]] = defaultdict(list)
        """In free text."""
        self.denied: dict[str, list[int]] = defaultdict(list)
        """As in "nut-free"."""
        self.in_labels: dict[str, list[int]] = defaultdict(list)
        spellings = set()
        for text, places, table in self._texts(index):
            for word in words_in(text):
                spellings.add(word.text)
                denied = is_denied(text, word.start, word.end)
                (self.denied if denied else table)[stem(word.text)] += places
                if text in index.labels and not denied:
                    self.in_labels[stem(word.text)] += places
        spellings |= {word for name in index.columns for word in name_words(name)}
        spellings |= {word.text for kind in index.kinds for word in words_in(kind)}
        self.known = {singular(word) for word in spellings}
        self.spellings = sorted(word for word in spellings if word.isalpha())

    def _texts(self, index: Index) -> Iterator[tuple[str, list[int], dict[str, list[int]]]]:
        for label, places in index.labels.items():
            yield label, places, self.named
        for attribute, column in index.columns.items():
            if column.is_flag:
                name = " ".join(word for word in name_words(attribute) if word not in NAME_FILLERS)
                yield name, column.values.get(YES, []), self.named
                if column.role is Role.CONTENTS:
                    yield name, column.values.get(NO, []), self.denied
            elif column.role is Role.TEXT:
                texts = defaultdict(list)
                for place in np.flatnonzero(column.present).tolist():
                    texts[str(index.catalogue[place].attributes[attribute])].append(place)
                yield from ((text, places, self.described) for text, places in texts.items())
            else:
                yield from ((value, at, self.named) for value, at in column.values.items())
