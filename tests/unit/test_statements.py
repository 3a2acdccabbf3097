"""What the agent makes of things said outside a turn."""

from penchant import Option


def listed(agent, user):
    return {(one.value.lower(), one.stance.positive) for one in agent.preferences(user)}


def test_related_instructions_all_stand(agent, user, pick):
    agent.observe(user, "Send invoices as PDF.")
    agent.observe(user, "Send invoices on Mondays.")
    agent.observe(user, "For the hardware shop, send them as CSV.")

    assert [len(one.evidence) for one in agent.preferences(user)] == [1, 1, 1]
    assert pick(["PDF", "CSV"], "Send the invoice to the hardware shop") == "CSV"
    assert pick(["PDF", "CSV"], "Send the invoice", context={"to": "hardware shop"}) == "CSV"
    assert pick(["CSV", "PDF"], "Send the invoice to the dentist") == "PDF"
    assert pick(["Friday", "Monday"], "When should the invoice go?") == "Monday"


def test_the_agents_own_choices_are_not_evidence(agent, user, pick):
    for _ in range(3):
        pick(["night train", "morning flight"])
    assert agent.export(user)["evidence"] == []


def test_another_language_stores_nothing_and_says_why(agent, user):
    learned = agent.observe(user, "辛い料理は苦手です。")
    assert "English" in learned.reason
    assert agent.export(user)["evidence"] == []


def test_saying_it_again_confirms(agent, user):
    first = agent.observe(user, "I love olives.")
    second = agent.observe(user, "Olives are my favourite.")
    (preference,) = agent.preferences(user)
    assert (first.effect, second.effect) == ("new", "confirmed")
    assert preference.id == first.new[0].id
    assert preference.evidence == ("I love olives.", "Olives are my favourite.")
    assert preference.confidence > first.new[0].confidence


def test_words_outweigh_a_habit(agent, user, teach, pick):
    teach("Get me a drink", ["coffee", "tea"], "coffee", times=6)
    learned = agent.observe(user, "I can't stand coffee.")
    assert pick(["coffee", "tea"], "Get me a drink") == "tea"
    assert [one.text for one in learned.replaced] == ["prefers coffee"]


def test_a_new_habit_outweighs_old_words(agent, user, teach, pick):
    agent.observe(user, "Coffee is my favourite.")
    teach("Get me a drink", ["coffee", "tea"], "tea", times=3)
    assert pick(["coffee", "tea"], "Get me a drink") == "tea"


def test_praise_for_the_usual_leaves_an_exception_standing(agent, user, teach, pick):
    teach("Get me a drink", ["coffee", "tea"], "coffee", times=2)
    teach("I'm ill, get me a drink", ["coffee", "tea"], "tea", times=2)
    agent.observe(user, "Coffee is my favourite.")
    assert pick(["coffee", "tea"], "I'm ill, get me a drink") == "tea"


def test_it_does_not_ask_about_things_it_was_told_are_disliked(agent, user):
    agent.observe(user, "I hate tea.")
    agent.observe(user, "I hate cola.")
    turn = agent.request(user, "A drink", options=["tea", "cola"], allow_none=True)
    assert (turn.status, turn.choice) == ("done", None)


def test_a_statement_reaches_attributes(agent, user, pick):
    agent.observe(user, "I love green.")
    coats = [
        Option(f"coat {c[0]}", kind="coat", attributes={"colour": c}) for c in ("red", "green")
    ]
    assert pick(coats) == "coat g"


def test_a_taste_stated_in_a_request_is_kept(agent, user, pick):
    assert pick(["olives", "crisps"], "Get me a snack. I hate olives.") == "crisps"
    assert listed(agent, user) == {("olives", False)}


LAPTOPS = [
    Option(label, kind="laptop", attributes={"price": price, "colour": colour})
    for label, price, colour in [
        ("A1", 1400, "red"),
        ("B2", 900, "red"),
        ("C3", 700, "red"),
        ("D4", 500, "grey"),
    ]
]


def test_a_bound_in_a_request_is_for_that_request(agent, user, pick):
    assert pick(LAPTOPS, "Find me a laptop under $600") == "D4"
    assert agent.preferences(user) == []


def test_lists_and_booleans(agent, user, pick):
    hotels = [
        Option("Alba", kind="hotel", attributes={"extras": ["gym"], "smoking": False}),
        Option("Brio", kind="hotel", attributes={"extras": ["gym", "pool"], "smoking": True}),
        Option("Cove", kind="hotel", attributes={"extras": ["sauna", "pool"], "smoking": False}),
    ]
    agent.observe(user, "I love a pool.")
    agent.set_preference(user, True, stance="disliked", attribute="smoking")
    assert pick(hotels) == "Cove"


def test_a_new_favourite_from_a_form_replaces_the_old(agent, user, pick):
    agent.set_preference(user, "red", stance="favourite", attribute="colour")
    agent.set_preference(user, "grey", stance="favourite", attribute="colour")
    assert listed(agent, user) == {("grey", True)}
    assert pick(LAPTOPS) == "D4"
