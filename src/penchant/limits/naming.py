"""Hard limits that the table of foods does not cover: by name first, and then by meaning."""

import numpy as np
from numpy.typing import NDArray

from penchant.domain.constraints import Term
from penchant.domain.evidence import Claim, Stance
from penchant.domain.options import spoken
from penchant.domain.roles import Role
from penchant.domain.words import folded, stem
from penchant.language import spelling
from penchant.language.embedder import Embedder
from penchant.language.matching import Matcher, singular, words_in
from penchant.language.readers.base import Judge
from penchant.language.requests.index import NO, YES, Column, Index, Mask
from penchant.limits.contents import CODE
from penchant.limits.policy import FILLERS, Safety
from penchant.limits.sorts import SAMPLE, groups

Verdicts = NDArray[np.int8]
UNSETTLED = -1
MOST_VALUES, MOST_READ = 200, 16
SURE_IT_BREAKS = 0.9
MATERIALS = {
    "wool": "woollen woolen merino lambswool cashmere mohair alpaca angora tweed sheepskin",
    "leather": "suede nubuck calfskin cowhide lambskin sheepskin shearling",
    "latex": "rubber",
    "feather": "eiderdown",
    "fur": "mink shearling sheepskin",
}
"""Other words by which a listing gives a material that people avoid."""
FROM_ANIMALS = ("leather", "wool", "silk", "fur", "feather")


def from_animals(index: Index) -> Mask:
    """The options that are said to be of a material that comes from an animal."""

    def make() -> Mask:
        limits = (Claim(subject=one, stance=Stance.HARD_LIMIT, quote=one) for one in FROM_ANIMALS)
        worst = np.stack([by_name(limit, index) for limit in limits]).max(axis=0)
        return np.asarray(worst == Safety.BREAKS)

    return index.catalogue.derived(from_animals, make)


def by_name(limit: Claim, index: Index) -> Verdicts:
    """What labels, values and descriptions settle by naming the thing, or another in its place."""
    subject = _less_kind(limit.subject, index)
    has, lacks = _naming(subject, limit, index)
    for sort in MATERIALS.get(singular(subject.lower()), "").split():
        has |= _naming(sort, limit, index)[0]
    kept, broken = (has, lacks & ~has) if limit.stance is Stance.REQUIRED else (lacks & ~has, has)
    return np.select([broken, kept], [Safety.BREAKS, Safety.SAFE], UNSETTLED).astype(np.int8)


def _naming(subject: str, limit: Claim, index: Index) -> tuple[Mask, Mask]:
    """The options that are said to have the thing, and those that are said to lack it."""
    has, lacks = index.mask(), index.mask()
    matcher = Matcher([subject])
    keys = [stem(word.text) for word in words_in(subject)]
    own = [
        c for c in index.columns.values() if folded(c.attribute) == folded(limit.attribute or "")
    ]
    sharing = index.mask(index.words.denied.get(keys[-1], [])) if keys else has
    sharing |= index.places(Term("word", keys[-1])) if keys else has
    for column in own or index.columns.values():
        named, denied = _in_column(matcher, subject, column, index, bool(own))
        has |= named
        lacks |= denied | (column.present & ~named & bool(own or named.any()))
    for place in np.flatnonzero(sharing & ~(own[0].present if own else has)).tolist():
        option = index.catalogue[place]
        texts = [option.label, option.kind or ""]
        texts += [str(v) for k, v in option.attributes.items() if option.roles.get(k) is Role.TEXT]
        for match in (match for text in texts for match in matcher.find(_prose(text, subject))):
            (lacks if match.denied else has)[place] = True
    for kind in (kind for kind in index.kinds if matcher.find(kind)):
        has[index.kinds[kind]] = True
    return has, lacks


def _prose(text: str, subject: str) -> str:
    """The text less its file names, as "never push to main" says nothing of `src/main.py`."""
    return text if CODE.search(subject) else CODE.sub(" ", text)


def _less_kind(subject: str, index: Index) -> str:
    """Among games, "horror games" is "horror"."""
    words = words_in(subject)
    heads = {stem(word.text) for kind in index.kinds for word in words_in(kind)[-1:]}
    while len(words) > 1 and (
        stem(words[-1].text) in heads or words[-1].text in FILLERS - {"free"}
    ):
        words.pop()
    return subject[: words[-1].end] if words else subject


def _in_column(
    matcher: Matcher, subject: str, column: Column, index: Index, is_own: bool
) -> tuple[Mask, Mask]:
    """The options whose value names the thing, and those whose value denies it."""
    named, denied = index.mask(), index.mask()
    if column.is_flag:
        found = matcher.find(spoken(column.attribute))
        if found or is_own:
            negated = found[0].denied if found else subject.startswith("not ")
            for value, mask in (
                (YES, denied if negated else named),
                (NO, named if negated else denied),
            ):
                mask[column.values.get(value, [])] = True
        return named, denied
    key = stem(words_in(subject)[-1].text) if words_in(subject) else ""
    if key in index.words.named or key in index.words.denied:
        for value, places in column.values.items():
            for match in matcher.find(value):
                (denied if match.denied else named)[places] = True
    return named, denied


async def by_meaning(
    limit: Claim, index: Index, request: str, judge: Judge, embedder: Embedder
) -> Verdicts:
    """The limit is about options that are like it. The reader weighs their everyday words."""
    verdicts = np.zeros(index.size, dtype=np.int8)
    by_kind, names = groups(index), _common_nouns(index)
    samples = {
        kind: [kind or request, *(index.catalogue[at].label for at in places[:SAMPLE] if not kind)]
        for kind, places in by_kind.items()
    }
    texts = {text for own in samples.values() for text in own if text}
    vectors = await embedder.embed([limit.subject, *texts, *names])
    subject, least = vectors[limit.subject], embedder.cutoffs.bears_on
    alike = {text: float(vector @ subject) for text, vector in vectors.items()}
    close = sorted((name for name in names if alike[name] >= least), key=alike.__getitem__)
    for kind, places in by_kind.items():
        own = index.mask(places)
        about = any(alike[text] >= least for text in samples[kind] if text)
        if about or any(own[names[name]].any() for name in close):
            verdicts[own] = Safety.UNKNOWN
    if limit.stance is Stance.REQUIRED:
        return verdicts
    read = close[-MOST_READ:]
    judgements = await judge.judge([(limit.sentence, name) for name in read])
    for name in (name for name in names if name in index.labels):
        verdicts[index.labels[name]] *= name in close and name not in read
    for name, judgement in zip(read, judgements, strict=True):
        if judgement.disliked > SURE_IT_BREAKS:
            verdicts[names[name]] = Safety.LIKELY
    return verdicts


def _common_nouns(index: Index) -> dict[str, list[int]]:
    """The labels and values that are everyday words. A proper name alone is no reason."""

    def make() -> dict[str, list[int]]:
        tables = [
            c.values for c in index.columns.values() if c.role is Role.TASTE and not c.is_flag
        ]
        names: dict[str, list[int]] = {}
        for table in (table for table in (*tables, index.labels) if len(table) <= MOST_VALUES):
            for name, places in table.items():
                if name.islower() and all(map(spelling.per_million, name.split())):
                    names[name] = [*names.get(name, []), *places]
        return names

    return index.catalogue.derived("common nouns", make)
