"""Which options of a catalogue are food or drink. Where that is in doubt, they are."""

from collections.abc import Sequence

import numpy as np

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
)
SAMPLE = 12
"""How many labels of a kind are embedded."""
KNOWN_SHARE = 1 / 3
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
    listed = index.mask()
    for column in index.columns.values():
        listed |= column.present & (column.role is Role.CONTENTS)
    mask, cutoffs = index.mask(), embedder.cutoffs
    for kind, places in groups(index).items():
        if listed[places].any() or any(singular(w.text) in FOOD_KINDS for w in words_in(kind)):
            mask[places] = True
            continue
        labels = [index.catalogue[place].label for place in places[:SAMPLE]]
        often_known = np.mean([_names_food(label, table) for label in labels]) >= KNOWN_SHARE
        own, *of_labels = await food_leads([kind or request or labels[0], *labels], embedder)
        mean = np.mean(of_labels)
        if kind:
            # Walnut tables and cream sofas are no food, but what is "from the grill" is.
            by_labels = often_known and mean > cutoffs.likely_food and own > cutoffs.surely_no_food
            mask[places] = own >= 0 or by_labels
        else:
            mask[places] = own >= 0 or often_known or mean >= 0
        if not kind and not mask[places[0]]:
            mask[await _stray_foods(index, table, embedder)] = True
    return mask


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
