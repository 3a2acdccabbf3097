"""Counted criteria: their sentences, their marks, and PARL's reward."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from penchant.rubrics import edits
from penchant.rubrics.comments import remarks
from penchant.rubrics.measures import AVERAGES, DEVICES, GREETING, SIGN_OFF, TOTALS, WORDING
from penchant.rubrics.parsing import parse
from penchant.rubrics.prose import Prose
from penchant.rubrics.rules import Rule
from penchant.rubrics.selection import reward
from penchant.rubrics.tuning import generator
from penchant.rubrics.tuning.generator import reward_of

words = st.lists(
    st.sampled_from(["no", "best", "kind regards", "don't", "words", "at most"]),
    min_size=1,
    unique=True,
)
named = words.map(sorted).map(tuple)
sides, counts = st.booleans(), st.integers(2, 5000)
rates = st.integers(1, 999).map(lambda n: n / 100)
rules = st.one_of(
    st.builds(Rule, st.sampled_from([*TOTALS, *AVERAGES, *DEVICES]), sides, counts, usual=sides),
    st.builds(Rule, st.sampled_from([*DEVICES]), sides, rates, rate=st.just(True), usual=sides),
    st.builds(Rule, st.just(WORDING), sides, rates, named, rate=st.just(True), usual=sides),
    st.builds(lambda m, s: Rule(m, s, s), st.sampled_from([*DEVICES, GREETING, SIGN_OFF]), sides),
    st.builds(
        lambda m, s, w: Rule(m, s, s, w),
        st.sampled_from([WORDING, GREETING, SIGN_OFF]),
        sides,
        named,
    ),
)
texts = st.lists(
    st.sampled_from([*"!?.,;>-*\n\"' ", "Hi", "Best", "no", " so ", "3", "\n\n"])
    | st.text(max_size=3),
    max_size=40,
).map("".join)


@given(rules)
def test_a_rule_is_its_sentence(rule):
    assert parse(str(rule)) == rule


@given(rules, texts)
def test_a_mark_is_a_share_whatever_the_line_ends(rule, text):
    assert 0 <= (mark := rule.mark(Prose(text))) <= 1
    assert rule.mark(
        Prose("\ufeff" + text.replace("\r", "\n").replace("\n", "\r\n"))
    ) == pytest.approx(rule.mark(Prose(text.replace("\r", "\n"))))
    assert rule.usual or mark in (0, 1)


@given(texts, texts)
def test_an_edited_text_meets_all_that_its_edit_shows(draft, edited):
    assert edits.signs(Prose(draft), Prose(draft), "") == []
    assert all(rule.mark(Prose(edited)) for rule, _ in edits.signs(Prose(draft), Prose(edited), ""))


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Keep it under 100 words", "Write at most 99 words."),
        ("no more than three sentences", "Write at most 3 sentences."),
        ("Never use exclamation points!", "Use no exclamation marks."),
        ("Sign off with Cheers", 'Sign off with "Cheers".'),
        ("Don\N{RIGHT SINGLE QUOTATION MARK}t use the word utilize", 'Never write "utilize".'),
        ("Use bullet points", "Use bullet points."),
        ("Start with a greeting", "Use a greeting."),
        ("No questions in the first paragraph", None),
        ("Don't use lists unless there are many items", None),
        ("End with a question", None),
        ("Start with the conclusion", None),
        ("Keep it short", None),
        ("Be warm", None),
        ("Start with context", None),
        ("End with next steps", None),
        ("Start with Hello", 'Open with "Hello".'),
        ("Close it", None),
        ("List them", None),
        ("Usually average at least 0.1 letters a word per 100 words", None),
    ],
)
def test_a_sentence_is_counted_only_if_all_of_it_is_understood(said, meant):
    assert (parse(said) and str(parse(said))) == meant


def test_a_comment_is_measured_against_the_draft():
    draft = Prose("word " * 100)
    found = remarks('Too long, and no emoji please. It should say "Thursday".', draft)
    assert [one.criterion for one in found] == ["Write at most 75 words.", "Use no emoji."]


@pytest.mark.parametrize(
    "tail",
    [
        "\n\n-----Original Message-----\nFrom: Bo\nSent: Monday\n\nHello!!!",
        "\n\nOn Mon, 4 Jan 2027 at 09:00, Bo <bo@example.com>\nwrote:\n> Hello!!!",
        "\n> Hello!!!",
        "\n\n---------- Forwarded by Ana on 01/04/2027 ----------\nHello!!!",
    ],
)
def test_quoted_mail_is_not_the_writers(tail):
    assert Prose("Fine by me.\n\nAna" + tail).text == "Fine by me.\n\nAna"


def test_the_reward_by_hand():
    own, rivals = np.array([[1.0], [0.8], [0.4]]), np.array([[0.8, 0.9], [0.8, 0.9], [0.0, 0.0]])
    # The third rule fails validation. Own score 0.9; rivals 0.8 and 0.9.
    margin = 1 / (1 + math.exp(-2)) * 0.5
    assert reward(own, rivals, "A") == pytest.approx(0.1 + 10 * 0.9 * margin)
    assert reward(own, rivals, "B") == pytest.approx(0.1 + 10 * margin)
    assert reward(own[1:], rivals[1:], "A") == 0.1

    mine, theirs = ["Fine.", "Good."], ["Wow! Yes; no."]
    assert reward_of(
        "- Use no semicolons.\n- No exclamation marks", mine, theirs, "B"
    ) == pytest.approx(10.1)
    assert reward_of("Use no emoji.\nUse no dashes.", mine, theirs, "A") == pytest.approx(5.1)
    assert reward_of("Use no emoji.\nUse no emoji at all.", mine, theirs, "A") == 0.1
    assert reward_of("Once upon a time", mine, theirs, "A") == 0


def test_of_five_sets_the_one_with_most_survivors_is_kept(tmp_path, monkeypatch):
    (tmp_path / "adapter_config.json").touch()
    best = "Use no emoji.\nUse no semicolons.\nUse no commas."
    replies = iter(["Use emoji.", "Be nice.", best, "Use no emoji.", "Use bullet points."])
    writer = SimpleNamespace(complete=lambda *_, **__: next(replies))
    monkeypatch.setattr(generator, "writer", lambda: writer)
    own = [f"Well, item {number} is here and all of it is in good order." for number in range(3)]
    assert generator.proposals_from(tmp_path, own) == ["Use no emoji.", "Use no semicolons."]
