"""Secrets, end dates, the form of a message, and topics: none of them needs a model."""

import time
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from penchant import Stance
from penchant.beliefs.memory import Memory
from penchant.beliefs.preferences import preferences
from penchant.beliefs.statements import preference_id
from penchant.domain.evidence import Claim, Evidence
from penchant.language.dates import end_of
from penchant.language.readers import structure
from penchant.language.readers.passages import passages
from penchant.language.secrets import MASK, masked

TUESDAY = datetime(2027, 1, 5, 12, tzinfo=UTC).timestamp()
MESSAGES = st.lists(
    st.sampled_from([*"ab .?\n\r\t>é", "```", "From: a\n", "Subject: b\n", "word " * 9]),
    max_size=60,
).map("".join)


@pytest.mark.parametrize(
    "text",
    [
        "my password is <sunshine>",
        "The wifi password: <hunter2!>",
        "my password for the bank is <Tr0ub4dor&3>, don't tell",
        "I changed my password to <kestrel>.",
        'passphrase is <"correct horse battery staple">',
        "<Otter-77> is my password",
        "PIN is <4821>",
        "DB_PASSWORD=<s3cr3t>",
        "card <4111-1111-1111-1111> cvv: <123>",
        "amex <3782 822463 10005>",
        "pay into <GB82 WEST 1234 5698 7654 32> today",
        "use <AKIA" + "IOSFODNN7EXAMPLE>",
        "<sk-proj-" + "Ab3dEf6hIj9k" * 4 + "> stopped working",
        "connect to <postgres://ana:tiger@localhost/db>",
        "Authorization: Bearer <abc123def456>",
        "<-----BEGIN RSA PRIVATE" + " KEY-----\nMIIB\n-----END RSA PRIVATE KEY-----> is mine",
    ],
)
def test_a_secret_is_masked_and_the_rest_is_left(text):
    expected = MASK.join(text.replace(">", "<").split("<")[::2])
    assert masked(text.replace("<", "").replace(">", "")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "My password is wrong, how do I reset it?",
        "I keep forgetting my password.",
        "The secret is butter, and the key is patience.",
        "Call 07700 900123 about order 1234 5678 9012 3456",
        "Revert 129f0e2c5a7d4b6e8f90123456789abcdef01234 and book H-12",
        "The pin is in the map, I want a rolling pin under 20",
        "See https://example.com/docs/getting-started?page=2",
        "I'm allergic to E102 and vitamin B12 tablets",
    ],
)
def test_other_text_is_left_alone(text):
    assert masked(text) == text


@given(MESSAGES)
def test_masking_twice_changes_nothing_more(text):
    once = masked(f"{text} password is x1y2z3 {text}")
    assert masked(once) == once and "x1y2z3" not in once


@pytest.mark.parametrize(
    "piece", ["a", "4", "password for ", "From: a\n", "> ", " ", "key=", "eyJ."]
)
def test_no_long_message_is_slow(piece):
    started = time.process_time()
    structure.quoted_parts(masked("\n" + piece * (200_000 // len(piece))))
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("until Sunday", "01-10"),
        ("till next Friday", "01-08"),
        ("for the next ten days", "01-15"),
        ("for a fortnight", "01-19"),
        ("for two more weeks", "01-19"),
        ("this week", "01-10"),
        ("for the rest of the month", "01-31"),
        ("until the end of March", "03-31"),
        ("until 3 June", "06-03"),
        ("today", "01-05"),
        ("until I feel better", None),
        ("until 1999", None),
    ],
)
def test_when_something_ends(words, day):
    end = end_of(words, TUESDAY)
    assert (end and f"{datetime.fromtimestamp(end, UTC):%m-%d}") == day


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("Look:\n> I hate tea\nI love tea", "Look: [...] I love tea"),
        ("Look:\r\n> I hate tea\r\n\r\nI love tea", "Look: [...] I love tea"),
        ("Fix it\n```\nI hate tea\n```\nThanks", "Fix it [...] Thanks"),
        ("Reply\nFrom: Bo\nSubject: Tea\n\nI hate tea", "Reply"),
        ("From: Bo\nSubject: Tea\n\nI hate tea\n\nBo\n\nI love tea", "I love tea"),
        ("From: Leeds\nTo: York\nI'm vegan", "From: Leeds\nTo: York\nI'm vegan"),
        ("Hi\n\n    I'm vegan", "Hi\n\n    I'm vegan"),
    ],
)
def test_the_form_of_a_message_shows_what_is_not_theirs(text, own):
    assert structure.without(text, structure.quoted_parts(text)) == own


@given(MESSAGES, st.integers(5, 80))
def test_passages_are_short_and_lose_no_word(text, longest):
    parts = [text[start:end] for start, end in passages(text, longest)]
    assert all(0 < len(part) <= longest for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


@given(MESSAGES)
def test_quoted_parts_are_in_order_and_within_the_text(text):
    edges = [0, *(edge for part in structure.quoted_parts(text) for edge in part), len(text)]
    assert edges == sorted(edges)


def fact(at, words, *rivals, until=None, link="replaces"):
    def claim(subject, **more):
        return Claim(subject=subject, stance=Stance.FACT, quote=subject, **more)

    named = tuple(preference_id(claim(rival)) for rival in rivals)
    claims = (claim(words, until=until, **{link: named}),)
    return Evidence(id=str(at), at=at, source="statement", text=words, claims=claims)


def held(memory):
    return [said[-1].claim.subject for said in memory.statements.told.values()]


@given(st.permutations(range(3)))
def test_the_latest_on_a_topic_holds_in_whatever_order_they_arrive(order):
    memory, towns = Memory(), ["Leeds", "York", "Hull"]
    for count, at in enumerate(order):
        memory.extend([fact(at + 1, towns[at], *(towns[other] for other in order[:count]))], {})
    assert held(memory) == ["Hull"]


def listed(*facts, now=0):
    memory = Memory()
    for one in facts:
        memory.extend([one], {})
    memory.expire(now)
    return [one.text for one in preferences(memory, {}, now)]


def test_a_change_to_a_part_is_noted_in_whatever_order_the_two_arrive():
    in_order = listed(fact(1, "Nurse in Leeds"), fact(2, "York", "Nurse in Leeds", link="amends"))
    late = listed(fact(2, "York"), fact(1, "Nurse in Leeds", "York", link="amends"))
    assert in_order == late == ["Nurse in Leeds (since then: York)", "York"]


def test_a_note_of_a_change_keeps_up_with_what_is_said_later():
    first = fact(1, "Nurse in Leeds")
    facts = first, fact(2, "York", "Nurse in Leeds", link="amends", until=10)
    assert listed(*facts, fact(3, "Hull", "York"))[1] == "Nurse in Leeds (since then: York; Hull)"
    assert listed(*facts, now=10) == ["Nurse in Leeds"]
    assert listed(*facts, fact(3, "Nurse in Leeds"))[0] == "Nurse in Leeds"


def test_what_a_passing_fact_replaced_holds_again_when_it_ends():
    memory = Memory()
    memory.extend([fact(1, "Leeds"), fact(2, "Tokyo", "Leeds", until=10)], {})
    memory.expire(9)
    assert held(memory) == ["Tokyo"]
    memory.expire(10)
    assert held(memory) == ["Leeds"]
