"""Mask passwords, keys and card numbers, so that they are never stored or put in a prompt."""

import re
from functools import cache

from stdnum import iban, luhn

from penchant.language.matching import singular
from penchant.language.requests.lexicon import COMMON_WORDS, word_set

MASK = "[secret]"
PASSWORD = r"pass(?:word|code|phrase|wd)s?|pwd?|pin(?: code| number)?|cv[vc]|security code"
NAMED = re.compile(
    rf"(?<![a-z\[])(?:{PASSWORD}|secrets?|tokens?|bearer|credentials?|log ?in"
    r"|(?:api|access|private|licen[cs]e|recovery|my|our)[ _-]?keys?"
    r"|key(?= is| ?[:=])|_key)(?![a-z])",
    re.IGNORECASE,
)
GIVEN = re.compile(
    rf"(?<![a-z])(?:{PASSWORD})(?: (?:for|to|on|of|at) (?:\S+ ){{0,2}}?\S+?)?[\"']?"
    r"(?: (?:is|was|to)(?: now| still| just)?:? | ?[:=] ?)"
    r"(?P<value>\"[^\"\n]{1,200}\"|'[^'\n]{1,200}'|\S*[^\s.,;?])",
    re.IGNORECASE,
)
"""As in "my password for the bank is sunshine", whatever the password looks like."""
REMARKS = COMMON_WORDS | word_set(
    """wrong incorrect invalid weak strong expired expiring required missing blocked locked broken
    stored saved hashed encrypted empty working being"""
)
TOKEN = re.compile(r"[^\s\"'`,;=:()<>]{5,}(?<![.?])")
GENERATED = re.compile(r"(?=.*[A-Za-z])(?=.*\d)|\d{6}")
LONG_TOKEN = re.compile(r"(?<![\w/.-])[\w+-]{32,}")
MIXED = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=(?:\D*\d){3})")
CARD = re.compile(r"(?<![\d.])(?<!\d{4}[ -])[2-6](?:\d{12,18}|\d{3}(?:[ -]\d{3,6}){2,3})(?!\d)")
IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b", re.IGNORECASE)
PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z ]{0,30}-----|\Z)", re.DOTALL
)
WORD = re.compile(r"[^\s\"'`]{16,}")
LONGEST_KEY = 2_000
SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\S))+[.!?]*")


def masked(text: str) -> str:
    """`text` with a mask in place of each secret.

    >>> masked("My password is Fig-Heron-9021, and my card is 4111 1111 1111 1111.")
    'My password is [secret], and my card is [secret].'
    """
    text = PRIVATE_KEY.sub(MASK, text)
    text = CARD.sub(lambda m: MASK if luhn.is_valid(re.sub(r"\D", "", m[0])) else m[0], text)
    text = IBAN.sub(lambda m: MASK if iban.is_valid(m[0]) else m[0], text)
    text = WORD.sub(lambda m: MASK if _is_key(m[0]) else m[0], text)
    return SENTENCE.sub(_named, GIVEN.sub(_given, text)) if NAMED.search(text) else text


def _is_key(word: str) -> bool:
    if word.isalpha() and word[1:].islower():
        return False
    word = word[:LONGEST_KEY]
    random = any(MIXED.match(token) for token in LONG_TOKEN.findall(word))
    return random or any(pattern.search(word) for pattern in _known_keys())


@cache
def _known_keys() -> list[re.Pattern[str]]:
    """The forms of the providers' keys, and of a password in an address."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    detectors: dict[str, type] = get_mapping_from_secret_type_to_class()
    own = (detector for name, detector in detectors.items() if "IP" not in name)
    return [pattern for detector in own for pattern in getattr(detector, "denylist", ())]


def _given(found: re.Match[str]) -> str:
    if singular(found["value"].lower()) in REMARKS:
        return found[0]
    return found[0].removesuffix(found["value"]) + MASK


def _named(sentence: re.Match[str]) -> str:
    """In a sentence that speaks of a secret, any word that could be one."""
    if not NAMED.search(sentence[0]):
        return sentence[0]
    return TOKEN.sub(lambda m: MASK if GENERATED.match(m[0][:LONGEST_KEY]) else m[0], sentence[0])
