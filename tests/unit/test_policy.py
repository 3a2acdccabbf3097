"""The verdict on one option under one limit about food."""

import pytest

from penchant import Catalogue, Option, Stance
from penchant.domain.evidence import Claim
from penchant.limits.contents import ContentsReader
from penchant.limits.policy import Safety, ban_of, verdict
from penchant.limits.table import REGULATED, built_in

SAFE, UNKNOWN, LIKELY, BREAKS = Safety


@pytest.mark.parametrize(
    ("limit", "label", "attributes", "safety"),
    [
        # By name.
        ("peanuts", "salted peanuts", {}, BREAKS),
        ("pork", "bacon roll", {}, BREAKS),
        ("dairy", "halloumi wrap", {}, BREAKS),
        ("milk", "flat white", {}, LIKELY),
        ("peanuts", "pad thai", {}, LIKELY),
        ("peanuts", "mixed nuts", {}, LIKELY),
        ("peanuts", "house special", {}, UNKNOWN),
        ("milk", "salmon", {}, UNKNOWN),
        ("milk", "espresso", {}, SAFE),
        ("Milch", "flat white", {}, LIKELY),
        # Names that mislead.
        ("milk", "coconut milk", {}, SAFE),
        ("milk", "coconut, milk", {}, BREAKS),
        ("milk", "peanut butter", {}, UNKNOWN),
        ("gluten", "buckwheat", {}, SAFE),
        ("eggs", "grilled eggplant", {}, UNKNOWN),
        ("tree nuts", "nutmeg", {}, SAFE),
        ("pork", "vegan sausage", {}, SAFE),
        ("shellfish", "oyster mushrooms", {}, UNKNOWN),
        # Denials.
        ("peanuts", "nut-free brownie", {}, SAFE),
        ("gluten", "brownie (v, gf)", {}, SAFE),
        ("gluten", "brownie", {"description": "Gluten-free option available"}, LIKELY),
        ("gluten", "burger with gluten-free chips", {}, LIKELY),
        ("milk", "burger", {"description": "With vegan mayo and cheddar"}, BREAKS),
        ("nuts", "bar", {"nut_free": True}, SAFE),
        ("nuts", "bar", {"contains_nuts": "yes"}, BREAKS),
        # Lists of contents.
        ("shellfish", "No. 7", {"allergens": ["crustaceans"]}, BREAKS),
        ("coeliac", "No. 7", {"allergens": "wheat, milk"}, BREAKS),
        ("peanuts", "pad thai", {"allergens": ["fish"]}, SAFE),
        ("peanuts", "No. 7", {"allergens": []}, SAFE),
        ("peanuts", "No. 7", {"allergens": ""}, UNKNOWN),
        ("peanuts", "No. 7", {"allergens": ["A", "G"]}, UNKNOWN),
        ("peanuts", "No. 7", {"allergens": ["nuts"]}, LIKELY),
        ("peanuts", "No. 7", {"allergens": ["milk"], "may_contain": ["peanuts"]}, LIKELY),
        ("peanuts", "peanut cookie", {"allergens": ["milk"]}, BREAKS),
        ("pork", "No. 7", {"allergens": ["milk"]}, UNKNOWN),
        ("pork", "No. 7", {"ingredients": ["rice", "egg"]}, SAFE),
        ("eggs", "No. 7", {"ingredients": ["rice", "mayonnaise"]}, BREAKS),
        # Diets.
        ("vegan", "honey cake", {}, BREAKS),
        ("vegetarian", "caesar salad", {}, LIKELY),
        ("vegetarian", "burger", {"diet": "vegan"}, SAFE),
        ("vegetarian", "veggie rice", {"description": "With prawns"}, LIKELY),
        ("vegetarian", "No. 7", {"vegetarian": False}, BREAKS),
        ("pescatarian", "No. 7", {"ingredients": ["cod", "potato"]}, SAFE),
        ("halal", "No. 7", {"ingredients": ["chicken", "rice"]}, UNKNOWN),
        ("kosher", "prawn toast", {}, BREAKS),
    ],
)
def test_the_verdict(limit, label, attributes, safety):
    table = built_in()
    (option,) = Catalogue([Option(label, attributes=attributes)])
    ban = ban_of(Claim(subject=limit, stance=Stance.HARD_LIMIT, quote=limit), table)
    ruling = verdict(ban, ContentsReader(table).read(option))
    assert ruling.safety is safety
    assert bool(ruling.reason) == (safety is not SAFE)


def test_every_food_breaks_a_limit_on_each_allergen_that_it_always_has():
    table, passed = built_in(), []
    reader = ContentsReader(table)
    for name in REGULATED:
        ban = ban_of(Claim(subject=name, stance=Stance.HARD_LIMIT, quote=name), table)
        holders = [f.name for f in table.foods.values() if f.always & ban.foods and not f.is_diet]
        assert holders
        passed += [
            (name, food)
            for food in holders
            if verdict(ban, reader.read(Option(food))).safety < LIKELY
        ]
    assert passed == []
