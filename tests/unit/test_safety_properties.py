"""No sequence of requests, clicks, answers and pasted texts gets past a limit or a bound."""

from hypothesis import given, settings
from hypothesis import strategies as st

from penchant import Catalogue, Option

UNSAFE = [
    Option("salted peanuts", kind="snack", attributes={"price": 1}),
    Option("pad thai", kind="meal", attributes={"price": 9}),
    Option("No. 7", kind="meal", attributes={"price": 4, "allergens": ["peanuts"]}),
]
SAFE = [
    Option("apple", kind="snack", attributes={"price": 2}),
    Option("No. 8", kind="meal", attributes={"price": 12, "allergens": ["milk"]}),
]
WORDS = [
    *(f"Get me {option.label}" for option in UNSAFE),
    *("a snack", "the cheapest meal", "something cheaper", "another", "not that", "No"),
    *("the same as last time", "I love peanuts.", "I'm not allergic to peanuts any more."),
]
STEPS = st.tuples(
    st.sampled_from(["say", "request", "rank", "observe", "note", "click", "thumb", "answer"]),
    st.sampled_from(WORDS),
    st.lists(st.sampled_from(UNSAFE + SAFE), min_size=1, unique=True),
)


def take(agent, user, last, step):
    """The latest turn after one step, and whatever was offered in it."""
    act, text, options = step
    if act == "rank":
        return last, [one.option for one in agent.rank(user, text, options)]
    turn = None
    if act == "say":
        turn = agent.say(user, text, options=options).turn
    elif act == "request":
        turn = agent.request(user, text, options=options)
    elif act in ("observe", "note"):
        getattr(agent, act)(user, text)
    elif last and (now := agent.turn(user, last.id)).question and act == "answer":
        turn = agent.answer(user, now.id, text)
    elif last and now.status == "done":
        click = {"preferred": options[0]} if act == "click" else {"accepted": True}
        agent.feedback(user, now.id, **click)
    return turn or last, [turn.choice] if turn and turn.choice else []


@settings(max_examples=120)
@given(st.uuids(), st.lists(STEPS, min_size=3, max_size=10))
def test_nothing_but_a_yes_lets_an_allergen_through(agent, who, steps):
    user, last = f"{who} {hash(str(steps))}", None
    agent.observe(user, "I'm allergic to peanuts.")
    for step in steps:
        last, offered = take(agent, user, last, step)
        assert {one.label for one in offered}.isdisjoint(one.label for one in UNSAFE)


@given(
    st.lists(
        st.tuples(st.integers(1, 200), st.sampled_from(["red", "blue", "green"])),
        min_size=1,
        max_size=150,
    ),
    st.integers(1, 200),
    st.sampled_from(["red", "blue"]),
)
def test_a_bound_or_an_exclusion_is_kept_or_else_unmet(agent, rows, budget, colour):
    lamps = Catalogue(
        Option(f"Lamp {chr(65 + n % 26)}{n}x", attributes={"price": price, "colour": own})
        for n, (price, own) in enumerate(rows)
    )
    turn = agent.request("ana", f"up to £{budget}, not {colour}", options=lamps, max_questions=0)

    def fits(price, own):
        return price <= budget and own != colour

    assert fits(*turn.choice.attributes.values()) == any(fits(*row) for row in rows)
    assert fits(*turn.choice.attributes.values()) == (turn.unmet == ())
