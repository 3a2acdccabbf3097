"""Which options of a catalogue are food or drink. Where that is in doubt, they are."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from penchant.domain.options import Option
from penchant.domain.roles import Role
from penchant.language.embedder import Embedder
from penchant.language.matching import singular, words_in
from penchant.language.requests.index import Index, Mask
from penchant.language.requests.lexicon import word_set
from penchant.limits.contents import CODE
from penchant.limits.table import FoodTable

FOOD_KINDS = word_set(
    """food meal dish course starter appetizer appetiser main entree side dessert sweet snack drink
    beverage breakfast brunch lunch dinner supper recipe menu special grocery bakery restaurant cafe
    takeaway takeout cuisine"""
)
FOOD = ("food", "a dish on a menu", "a drink", "a snack", "a dessert", "dinner", "order a meal")
OTHER = (
    *("a product in a shop", "a hotel room", "a film", "music", "a game", "a book", "clothes"),
    *("furniture", "electronics", "a seat on a journey", "a date and time", "a street address"),
    *("a shell command", "source code", "a file", "an appointment", "an email", "a colour"),
    *("a person's name", "medicine", "a bag", "a vehicle", "sport", "a movie"),
    *("kitchenware", "a kitchen appliance", "a mug", "a lamp", "a toy", "cosmetics"),
    *("a table", "a chair"),
)
SAMPLE = 12
"""How many labels of a kind are embedded."""
KNOWN_SHARE = 1 / 3
MENU_SHARE = 2 / 3
"""A catalogue is a menu if more than this share of it is food."""
MOST_EMBEDDED = 200


def groups(index: Index) -> dict[str, list[int]]:
    """The places of the options of each kind. Those of no kind are under ""."""
    kindless = np.flatnonzero(index.kindless).tolist()
    return {**index.kinds, **({"": kindless} if kindless else {})}


async def food_leads(texts: Sequence[str], embedder: Embedder) -> list[float]:
    """For each text, how much more it is like food than like anything else."""
    vectors = await embedder.embed([*texts, *FOOD, *OTHER])
    food, other = (np.stack([vectors[text] for text in side]) for side in (FOOD, OTHER))
    return [float((food @ vectors[text]).max() - (other @ vectors[text]).max()) for text in texts]


async def edible(index: Index, table: FoodTable, request: str, embedder: Embedder) -> Mask:
    listed, mask, doubtful = index.mask(), index.mask(), index.mask()
    for column in index.columns.values():
        listed |= column.present & (column.role is Role.CONTENTS)
    for kind, places in groups(index).items():
        if listed[places].any() or _is_food_kind(kind, table):
            mask[places] = True
            continue
        options = [index.catalogue[place] for place in places[:SAMPLE]]
        (lead,) = await food_leads([kind or request or options[0].label], embedder)
        if kind and lead <= embedder.cutoffs.surely_no_food:
            continue
        doubtful[places] = True
        mask[places] = lead >= 0 or await _look_like_food(options, table, embedder)
        if not kind and not mask[places[0]]:
            mask[await _stray_foods(index, table, embedder)] = True
    # On a menu, a section may be called anything.
    return mask | doubtful if mask.mean() > MENU_SHARE else mask


def _is_food_kind(kind: str, table: FoodTable) -> bool:
    """As "mains" and "iced coffee" are, and "coffee table" is not."""
    named = any(singular(word.text) in FOOD_KINDS for word in words_in(kind))
    return named or any(mention.end == len(kind) for mention in table.mentions(kind))


async def _look_like_food(options: Sequence[Option], table: FoodTable, embedder: Embedder) -> bool:
    async def weigh(texts: list[str]) -> tuple[bool, float]:
        often_known = np.mean([_names_food(text, table) for text in texts]) >= KNOWN_SHARE
        return bool(often_known), fmean(await food_leads(texts, embedder))

    often_known, lead = await weigh([option.label for option in options])
    if not options[0].kind and (often_known or lead >= 0):
        return True
    # Walnut tables and cream sofas are no food, but what is "from the grill" is.
    if often_known and lead > embedder.cutoffs.likely_food:
        return True
    # Any description may have a word such as "cream" or "chip" in it.
    often_known, lead = await weigh([*map(_described, options)])
    return often_known and lead >= 0


async def may_be_food(index: Index, places: list[int], embedder: Embedder) -> list[int]:
    """Those of these options that are not clearly something else, by all that is said of them."""
    if not places or len(places) > MOST_EMBEDDED:
        return places
    leads = await food_leads([_described(index.catalogue[place]) for place in places], embedder)
    return [p for p, lead in zip(places, leads, strict=True) if lead > embedder.cutoffs.may_be_food]


def _described(option: Option) -> str:
    texts = (str(v) for k, v in option.attributes.items() if v and option.roles.get(k) is Role.TEXT)
    return ". ".join([option.label, *texts])


async def _stray_foods(index: Index, table: FoodTable, embedder: Embedder) -> list[int]:
    """The foods among options that are mostly something else. A BlackBerry phone is none."""
    places = index.catalogue.derived(
        (edible, table),
        lambda: [
            p for p, o in enumerate(index.catalogue) if not o.kind and _names_food(o.label, table)
        ],
    )
    if len(places) > MOST_EMBEDDED:
        return places
    labels = [index.catalogue[place].label for place in places]
    leads = await food_leads(labels, embedder)
    return [
        place
        for place, label, lead in zip(places, labels, leads, strict=True)
        if lead >= 0 or 2 * sum(m.end - m.start for m in table.mentions(label)) > len(label)
    ]


def _names_food(label: str, table: FoodTable) -> bool:
    return bool(table.mentions(CODE.sub(" ", label)))
