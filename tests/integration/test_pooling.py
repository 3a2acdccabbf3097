"""A new person starts from what at least five others agree on, where that is turned on."""

import pytest

from penchant import Penchant

DRINKS = ["espresso", "mint tea", "cola"]


@pytest.fixture(params=["embedded", "shared"])
def settings(request, home):
    return {"home": home} | (request.getfixturevalue("shared") if request.param == "shared" else {})


def join(agent, count):
    for number in range(count):
        agent.observe(f"fan-{number}", "I love mint tea, and so did my aunt QUOKKA.")
        agent.set_preference(f"fan-{number}", "espresso", stance="hard_limit")
        agent.edit_rubric(f"fan-{number}", add=["No emoji, ever", "Mention QUOKKA"])


def test_it_takes_five_and_a_forgotten_person_stops_counting(settings):
    with Penchant(**settings, pooling=True) as agent:
        join(agent, 4)
        assert agent.request("new", "A drink", options=DRINKS).question
        join(agent, 5)
        turn = agent.request("new", "A drink", options=DRINKS)
        assert (str(turn.choice), turn.because, agent.preferences("new")) == ("mint tea", (), [])
        assert [(one.text, one.source) for one in agent.rubric("new")] == [
            ("Use no emoji.", "others")
        ]
        assert "QUOKKA" not in agent.recall("new", "tea").prompt + str(agent.export("new"))
        assert agent.request("new", "A drink", options=["espresso"], max_questions=0).choice

        agent.feedback("new", turn.id, preferred="cola")
        assert (
            str(agent.request("new", "A drink", options=DRINKS, max_questions=0).choice) == "cola"
        )
        with (
            Penchant(**settings) as off,
            Penchant(**settings | {"namespace": "other"}, pooling=True) as apart,
        ):
            assert all(
                one.request("newer", "A drink", options=DRINKS).question for one in (off, apart)
            )
        agent.forget("fan-0")
        assert agent.request("newest", "A drink", options=DRINKS).question
        assert agent.rubric("newest") == []


def test_nobody_counts_unless_it_was_on(home):
    with Penchant(home=home) as agent:
        join(agent, 5)
    with Penchant(home=home, pooling=True) as agent:
        assert agent.request("new", "A drink", options=DRINKS).question
