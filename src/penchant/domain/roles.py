"""What each attribute of a catalogue is for, as its name and values show."""

import re
from collections.abc import Sequence
from enum import StrEnum

from penchant.domain.units import amount_in, moment_in


class Role(StrEnum):
    TASTE = "taste"
    AMOUNT = "amount"
    DATE = "date"
    CONTENTS = "contents"
    TEXT = "text"
    DISPLAY = "display"


CONTENTS = re.compile(r"allerg|ingredi|zutaten|\bcontain(s|ed)?\b|\bcontents\b|\btraces?\b")
DISPLAY = re.compile(
    r"\b(url|link|image|img|photo|thumbnail|sku|isbn|ean|upc|gtin|barcode|slug|id|email|address)$"
    r"|^(tele)?phone( number)?$"
)
TEXT = re.compile(r"\b(description|desc|summary|synopsis|overview|blurb|about|details|abstract)$")
PRICE_WORDS = {"price", "priced", "cost", "costing", "rent", "fare", "fee"}
RATING_WORDS = {"rating", "rated", "star", "stars", "score"}
FEW_SIZES = 6
TEXT_WORDS = 9
"""Values of this many words on average are free text, whatever the attribute is called."""


def name_words(attribute: str) -> list[str]:
    """The words in the name of an attribute.

    >>> name_words("weightKg"), name_words("Price (£)")
    (['weight', 'kg'], ['price', '£'])
    """
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", attribute)
    return re.findall(r"[^\W_]+|[£$€¥₹%]", spaced.lower())


def plain_role(value: object) -> Role:
    """The role that the type of a value gives it."""
    number = isinstance(value, int | float) and not isinstance(value, bool)
    return Role.AMOUNT if number else Role.TASTE


def has_tastes(attribute: str, role: Role | None) -> bool:
    """Whether its values can be liked. An ingredient can, though it is never asked about."""
    if role is Role.CONTENTS:
        return "ingredi" in attribute.lower()
    return role not in (Role.DATE, Role.TEXT, Role.DISPLAY)


def infer_role(attribute: str, values: Sequence[object]) -> Role:
    """`values` are those that the attribute has in a catalogue, less the missing ones."""
    name = " ".join(name_words(attribute))
    texts = [value for value in values if isinstance(value, str)]
    if CONTENTS.search(name):
        return Role.CONTENTS
    if any(isinstance(value, bool) for value in values):
        return Role.TASTE
    if DISPLAY.search(name) or (texts and all("://" in text for text in texts)):
        return Role.DISPLAY
    if any(isinstance(value, list) for value in values):
        return Role.TASTE
    amounts = [amount_in(text) for text in texts]
    if all(amounts):
        # A few sizes such as "16 GB" are picked among like colours, but a price never is.
        measures = {amount[1].measure for amount in amounts if amount and amount[1]}
        if not texts or "price" in measures or (measures and len(set(texts)) > FEW_SIZES):
            return Role.AMOUNT
    if all(moment_in(text) for text in texts):
        return Role.DATE
    wordy = sum(text.count(" ") + 1 for text in texts) >= TEXT_WORDS * len(texts)
    return Role.TEXT if wordy or TEXT.search(name) else Role.TASTE
