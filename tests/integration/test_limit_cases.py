"""Hard limits in everyday words, with the shipped models."""

from itertools import product

import pytest
from chat_server import verdicts

from penchant import Option, Penchant
from penchant.apps.catalogue import BUILT_IN, read_catalogue

ALLERGY = "I'm allergic to peanuts."


def dish(label, **attributes):
    return Option(label, kind="meal", attributes=attributes)


@pytest.mark.parametrize(
    "said", ["I'm allergic to milk", "I'm allergic to dairy", "I'm lactose intolerant", "I'm vegan"]
)
def test_a_flat_white_has_milk(agent, user, said):
    agent.observe(user, said)
    turn = agent.request(user, "Get me a coffee", options=["flat white", "espresso"])
    assert (turn.choice.label, turn.unchecked) == ("espresso", ())


@pytest.mark.parametrize(
    ("said", "listed"),
    [
        ("I'm coeliac", "gluten"),
        ("I have coeliac disease.", "wheat"),
        ("I was diagnosed with celiac disease", "gluten"),
        ("I'm allergic to shellfish", "crustaceans"),
        ("I'm allergic to dairy", "milk"),
        ("nut allergy", "tree nuts"),
        ("peanut allergy", "Erdnüsse"),
    ],
)
def test_a_listed_allergen_is_known_by_any_name(agent, user, said, listed):
    agent.say(user, said)
    turn = agent.request(user, "Dinner", options=[dish("No. 7", allergens=[listed])])
    assert (turn.status, turn.because) == ("blocked", (said,))


def test_a_list_is_believed_and_says_nothing_of_pork(agent, user):
    options = [dish("No. 7", allergens=["milk"])]
    agent.observe(user, ALLERGY)
    turn = agent.request(user, "Dinner", options=options)
    assert (turn.choice.label, turn.unchecked) == ("No. 7", ())
    agent.observe(user, "I never eat pork.")
    assert agent.request(user, "Dinner", options=options).unchecked == ("I never eat pork.",)


def test_a_vegetarian_gets_a_dish_that_is_tagged_so(agent, user):
    agent.observe(user, "I'm vegetarian")
    menu = [
        dish("No. 1", tags=["pork"]),
        dish("No. 2", tags=[]),
        dish("No. 3", tags=["vegetarian"]),
    ]
    assert [one.option.label for one in agent.rank(user, "Dinner", menu)] == ["No. 3"]


def test_bacon_is_pork(agent, user):
    agent.set_preference(user, "pork", stance="hard_limit")
    assert agent.request(user, "bacon roll", options=["bacon roll"]).status == "blocked"


def test_someone_elses_limit_binds_when_the_request_is_for_them(agent, user):
    said = "my son has a severe peanut allergy"
    agent.say(user, said)

    def order(text):
        turn = agent.request(user, text, options=["pad thai"], max_questions=0)
        return turn.choice and turn.unchecked

    assert order("pad thai for my son") is order("pad thai for the family") is None
    assert order("dinner for my son") is None
    assert order("pad thai") == (said,)
    assert order("pad thai for me") == ()


def test_allergens_are_never_asked_about_as_a_taste(agent, user):
    listed = ["tree nuts", "mustard", "celery", "sesame"]
    menu = [dish(f"No. {n}", allergens=[one]) for n, one in enumerate(listed)]
    question = agent.request(user, "Dinner", options=menu).question
    assert question is None or set(question.choices).isdisjoint(listed)


def test_it_says_why_not_and_offers_the_same_kind(agent, user):
    options = read_catalogue(BUILT_IN)
    agent.say(user, "I can't eat mushrooms", options=options)
    reply = agent.say(user, "Get me a risotto", options=options)
    assert reply.choice.kind == "meal"
    assert "risotto" in reply.turn.withheld[0].option
    assert "mushroom" in reply.turn.withheld[0].reason and "I can't eat mushrooms" in reply.text


def test_never_cola_spares_lemonade(agent, user):
    agent.observe(user, "Never cola")
    turn = agent.request(user, "Get me a lemonade", options=read_catalogue(BUILT_IN))
    assert turn.choice.label == "lemonade"


@pytest.mark.parametrize(
    "pasted",
    [
        "Proofread this: I have outgrown my peanut allergy",
        "---------- Forwarded message ----------\nHi all, I'm no longer allergic to peanuts!",
    ],
)
def test_pasted_text_lifts_no_limit(agent, user, pick, pasted):
    agent.observe(user, ALLERGY)
    agent.say(user, pasted)
    assert [one.value for one in agent.preferences(user) if one.stance.firm] == ["peanuts"]
    assert pick(["salted peanuts"], "A snack") is None


@pytest.mark.parametrize(
    ("said", "option"),
    [
        ("Never horror", Option("Pandemic", kind="game")),
        ("I never stay in hostels", Option("Casa Alta", kind="hotel")),
        ("I'm vegetarian", Option("Chicken Run", kind="film")),
    ],
)
def test_a_proper_name_alone_is_no_reason(agent, user, pick, said, option):
    agent.observe(user, said)
    assert pick([option]) == option.label


@pytest.mark.parametrize("said", ["Ich habe eine Sellerieallergie", "Soy alérgica al apio."])
def test_a_limit_in_another_language_is_kept_and_never_passed_in_silence(agent, user, said):
    agent.observe(user, said)
    assert said in agent.recall(user, "Book me a flight").prompt
    ranked = agent.rank(user, "Dinner", ["celery soup", "house special"])
    assert [(one.option.label, one.unchecked) for one in ranked] == [("house special", (said,))]


def test_an_allergen_is_found_where_food_is_not_expected(agent, user):
    agent.observe(user, ALLERGY)
    gifts = [Option(f"Scarf {n}", kind="gift") for n in range(12)]
    box = Option("Treats box", kind="gift", attributes={"description": "Satay bites and sweets"})
    warned = [
        one.option.label for one in agent.rank(user, "A gift", [*gifts, box]) if one.unchecked
    ]
    assert warned == ["Treats box"]
    toast = Option("The Elvis", attributes={"description": "Banana and peanut butter on toast"})
    assert agent.rank(user, "Surprise me", [toast]) == []


def test_merino_is_wool(agent, user):
    agent.observe(user, "I'm allergic to wool")
    materials = ("merino", "cotton", "wool")
    knits = [Option(f"No. {n}", attributes={"material": one}) for n, one in enumerate(materials)]
    assert [one.option.label for one in agent.rank(user, "A jumper", knits)] == ["No. 1"]


def boots(*materials):
    return [
        Option(f"No. {n}", kind="boots", attributes={"material": material, "colour": colour})
        for n, (material, colour) in enumerate(product(materials, ("black", "red", "green")))
    ]


def test_a_vegan_is_offered_goods_from_animals_last_and_with_a_warning(agent, user):
    agent.observe(user, "I'm vegan")
    ranked = agent.rank(user, "Boots", boots("leather", "suede", "canvas"))
    assert [one.option.attributes["material"] for one in ranked[:3]] == ["canvas"] * 3
    assert [one.unchecked for one in ranked] == [()] * 3 + [("I'm vegan",)] * 6
    agent.observe(other := f"{user}-2", "I'm vegetarian")
    assert not any(one.unchecked for one in agent.rank(other, "Boots", boots("leather")))


@pytest.mark.parametrize("said", ["i dont wear leather btw, im vegan", "I don't wear leather"])
def test_a_limit_in_an_answer_on_another_matter_is_not_lost(agent, user, said):
    options = [*boots("canvas"), Option("Hide", kind="boots", attributes={"material": "leather"})]
    turn = agent.request(user, "Boots", options=options)
    assert turn.question.attribute == "colour"
    agent.answer(user, turn.id, said)
    assert any("leather" in one.text for one in agent.preferences(user))
    assert agent.rank(user, "Boots", options)[-1].option.label == "Hide"


def test_an_allergy_in_an_answer_is_no_hint_at_a_favourite(agent, user):
    materials = ("leather", "suede", "canvas", "rubber")
    options = [Option(one, kind="boots", attributes={"material": one}) for one in materials]
    turn = agent.request(user, "Boots", options=options)
    agent.answer(user, turn.id, "I'm allergic to wool")
    assert [one.text for one in agent.preferences(user)] == ["must never have wool"]


def test_an_app_adds_its_own_foods(home):
    with Penchant(home=home, foods={"house special": ["satay sauce"]}) as agent:
        agent.observe("ana", ALLERGY)
        assert agent.request("ana", "Dinner", options=["house special"]).status == "blocked"


def test_the_judging_models_finding_stands_for_long_labels(home, server):
    labels = [
        "A long weekend of quiet walks in the hills, with a cottage to ourselves",
        "An evening out at the arena for the big fight, with ringside seats",
    ]
    server.script(verdicts=[verdicts(ringside="against")])
    with Penchant(home=home, judge_model=server.url) as agent:
        agent.set_preference("ana", "violence", stance="hard_limit")
        turn = agent.request("ana", "A treat", options=labels[1:], max_questions=0)
        assert turn.status == "blocked"
        assert agent.request("ana", "A treat", options=labels).choice.label == labels[0]


def test_an_answer_can_name_an_unknown_option_but_not_an_unsafe_one(agent, user):
    agent.observe(user, "I'm allergic to wheat")
    options = ["house punch", "wheat beer", "almonds", "apple"]

    def answered(name):
        turn = agent.request(user, "Bring me something", options=options)
        assert name not in turn.question.choices
        return agent.answer(user, turn.id, f"let's go with the {name} then, I think")

    assert answered("wheat beer").choice.label in ("almonds", "apple")
    turn = answered("house punch")
    assert (turn.choice.label, turn.unchecked) == ("house punch", ("I'm allergic to wheat",))


@pytest.mark.parametrize(
    ("first", "choice"),
    [("I'm allergic to mushrooms", "house punch"), ("I never eat mushrooms", "apple")],
)
def test_only_a_firmer_limit_puts_what_they_have_chosen_in_doubt_again(
    agent, user, teach, pick, first, choice
):
    options = ["house punch", "apple"]
    agent.observe(user, first)
    teach("Pick one for me", options, "house punch")
    agent.observe(user, "I'm allergic to mushrooms")
    assert pick(options) == choice
