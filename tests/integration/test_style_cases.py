"""Everyday comments and edits, with the shipped models."""

import mailbox
from email.message import EmailMessage

import pytest

from penchant import Penchant
from penchant.apps.texts import read_texts
from penchant.pipeline import services
from penchant.rubrics.prose import Prose
from penchant.testing import ScriptedModel

STIFF = (
    "Dear Ms Li,\n\nI hope this finds you well. I am writing to inform you that the budget has "
    "been approved. Kindly confirm receipt at your earliest convenience.\n\nYours sincerely,\nAna"
)
EASY = "Hi Jo,\n\nBudget's got the nod. Give me a shout when you've seen this, yeah?\n\nSam"


def texts(agent, user):
    return [one.text for one in agent.rubric(user)]


@pytest.fixture
def react(agent, user):
    def to(draft, *words, request="Write to Jo", **how):
        agent.feedback(user, agent.record(user, request, output=draft).id, *words, **how)
        return texts(agent, user)

    return to


@pytest.mark.parametrize(
    "comment", ["too formal", "sign off as Sam", "stop saying I hope this finds you well"]
)
def test_a_comment_becomes_a_criterion_that_can_be_marked(agent, user, react, comment):
    (criterion,) = react(STIFF, comment)
    assert not agent.score(user, STIFF).passed and agent.score(user, EASY).passed
    assert criterion.replace('"', '\\"') in agent.recall(user, "Write to Bo").prompt


def test_any_other_comment_on_style_reaches_the_prompt_in_their_words(agent, user, react):
    react(STIFF, "active voice")
    assert "active voice" in agent.recall(user, "Write to Bo").prompt


@pytest.mark.parametrize("comment", ["Perfect, thanks", "It's Thursday, not Friday", "send it"])
def test_other_reactions_teach_no_style(react, comment):
    assert react(STIFF, comment) == []


def test_edits_teach_what_cannot_be_counted(agent, user, react):
    for sorry, news in (("Sorry for the delay.", "The van is"), ("My apologies.", "The keys are")):
        ask = "Could you collect it all from the depot on Friday?"
        rubric = react(f"{sorry} {news} here. {ask}", edited=f"{ask} {news} here.")
    assert {"Never apologise.", "Put the request or the main point first."} <= {*rubric}
    assert not agent.score(user, "I do apologise for this. Can you sign it?").passed


def test_a_criterion_in_free_words_is_marked_without_a_chat_model(agent, user):
    agent.edit_rubric(user, add="Stop apologising so much")
    assert not agent.score(user, "So sorry for the wait. It is done.").passed
    assert agent.score(user, "It is done.").passed


def test_another_text_teaches_nothing(react):
    condolence = "Dear Pat,\n\nI was so sad to hear of your loss.\n\nWith deepest sympathy,\nAna"
    assert react(STIFF, edited=condolence) == []


def test_what_goes_with_another_change_is_no_criterion(react):
    for a, b in (("chairs", "lamps"), ("forks", "plates"), ("pens", "inks"), ("maps", "keys")):
        listed = f"Please bring the {a}, {b} for the hall."
        rubric = react(f"Please bring the {a} and {b} for the hall.", edited=listed)
    assert 'Never write "and".' not in rubric
    rubric = react(STIFF, edited="Dear Ms Li,\n\nThe budget has been approved.")
    assert "Use no sign-off." not in rubric and any("at most" in one for one in rubric)


def test_a_signature_is_learned_whole(agent, user, react):
    signed = f"{STIFF}\nHead of Finance and Planning, Acme Widgets Ltd\n0113 496 0000"
    (criterion,) = react(STIFF, edited=signed)
    assert "Acme Widgets Ltd / 0113 496 0000" in criterion
    assert agent.score(user, signed).passed and not agent.score(user, STIFF).passed


def test_a_spelling_variety_is_learned_as_such(react):
    for _ in range(2):
        draft = "I will organize the color printouts."
        rubric = react(draft, edited="I will organise the colour printouts.")
    assert rubric == ["Use British spelling."]


def test_rules_for_mail_stay_out_of_code(agent, user, react):
    react(STIFF, edited=STIFF.replace("Dear Ms Li", "Hi Jo"))
    react("Done! 🎉", "no emoji", request="Add a test for the date parser in utils.py")
    asked = ("Write to Bo about the lease", "Write a JavaScript function to debounce clicks")
    mail, code = ({one.text for one in agent.recall(user, text).criteria} for text in asked)
    assert (mail, code) == ({'Open with "Hi".', "Use no emoji."}, {"Use no emoji."})


@pytest.mark.parametrize(
    "mail",
    [
        "{}\n-- \nAna Lee | Acme\nPlease consider the environment",
        "{}\n\nAm 3. Mai 2024 um 10:00 schrieb Bo <bo@example.com>:\nDas ist meins.",
        "{}\n\nBegin forwarded message:\n\nFrom: Bo\nSubject: Hello\n\nThis is mine.",
        "On 3 May 2024, at 10:00, Bo <bo@example.com> wrote:\n> This is mine.\n\n{}",
    ],
)
def test_only_their_own_prose_counts(mail):
    own = "Hi Bo,\n\nIt is done.\n\nBest regards,\nAna"
    assert Prose(mail.format(own)).text == own


def test_a_mailbox_with_an_html_message_is_read(tmp_path):
    message, box = EmailMessage(), mailbox.mbox(tmp_path / "sent.mbox")
    html = "<p>Hi Bo,</p><p>It is done &amp; paid.</p><blockquote>Is it?</blockquote>"
    message.set_content(html, subtype="html")
    box.add(message)
    box.close()
    ((_, text),) = read_texts([tmp_path / "sent.mbox"])
    assert Prose(text).text == "Hi Bo,\n\nIt is done & paid."


@pytest.mark.parametrize(("asked_for", "writer"), [(None, "assistant"), (True, "adapter")])
def test_an_adapter_writes_only_where_it_is_asked_for(home, monkeypatch, asked_for, writer):
    async def trained(self, key):
        return home

    monkeypatch.setattr(services.Adapters, "of", trained)
    monkeypatch.setattr(services, "adapted_model", lambda _: ScriptedModel(replies=["adapter"]))
    model = ScriptedModel(replies=["assistant"])
    with Penchant(home=home, assistant_model=model, use_adapters=asked_for) as agent:
        assert agent.request("ana", "Write to Bo", max_questions=0).text == writer


def test_forgetting_a_taste_leaves_no_copy_in_a_criterion(agent, user, react):
    (criterion,) = react(STIFF, "thanks in advance is presumptuous, I hate it")
    agent.record(user, "Write to Bo", output=EASY)
    taste = next(one for one in agent.preferences(user) if one.stance == "disliked")
    agent.forget(user, taste.id)
    assert "in advance" in criterion and "in advance" not in str(agent.export(user))
