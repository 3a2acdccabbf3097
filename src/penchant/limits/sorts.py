"""Which options of a catalogue are food or drink. Where that is in doubt, they are."""

from collections.abc import Sequence

import numpy as np

from penchant.domain.roles import Role
from penchant.language.embedder import Embedder
from penchant.language.matching import singular, words_in
from penchant.language.requests.index import Index, Mask
from penchant.limits.contents import CODE
from penchant.limits.table import FoodTable

FOOD_KINDS = frozenset(
    [
        "food",
        "meal",
        "dish",
        "course",
        "starter",
        "appetizer",
        "appetiser",
        "main",
        "entree",
        "side",
        "dessert",
        "sweet",
        "snack",
        "drink",
        "beverage",
        "breakfast",
        "brunch",
        "lunch",
        "dinner",
        "supper",
        "recipe",
        "menu",
        "special",
        "grocery",
        "bakery",
        "restaurant",
        "cafe",
        "takeaway",
        "takeout",
        "cuisine",
    ]
)
FOOD = ("food", "a dish on a menu", "a drink", "a snack", "a dessert", "dinner", "order a meal")
OTHER = (
    *("a product in a shop", "a hotel room", "a film", "music", "a game", "a book", "clothes"),
    *("furniture", "electronics", "a seat on a journey", "a date and time", "a street address"),
    *("a shell command", "source code", "a file", "an appointment", "an email", "a colour"),
    *("a person's name", "medicine", "a bag", "a vehicle", "sport"),
)
SAMPLE = 12
"""How many labels of a kind are embedded."""
KNOWN_SHARE = 1 / 3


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
    mask = index.mask()
    for kind, places in groups(index).items():
        if listed[places].any() or any(singular(w.text) in FOOD_KINDS for w in words_in(kind)):
            mask[places] = True
            continue
        labels = [index.catalogue[place].label for place in places[:SAMPLE]]
        often_known = np.mean([_names_food(label, table) for label in labels]) >= KNOWN_SHARE
        own, *of_labels = await food_leads([kind or request or labels[0], *labels], embedder)
        # A walnut table and a cream sofa are no food, but "from the grill" is.
        like_food = np.mean(of_labels) >= 0
        mask[places] = own >= 0 or (often_known and like_food if kind else often_known or like_food)
        if not kind and not mask[places[0]]:
            mask[places] = index.catalogue.derived(
                (edible, table),
                lambda: [_names_food(o.label, table) for o in index.catalogue if not o.kind],
            )
    return mask


def _names_food(label: str, table: FoodTable) -> bool:
    return bool(table.mentions(CODE.sub(" ", label)))
