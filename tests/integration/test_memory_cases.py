"""What is remembered of everyday messages, through the middleware and the shipped reader."""

import json
import time

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage

from penchant import InvalidInputError, NotFoundError, Option, Penchant, PenchantMiddleware, Stance
from penchant.language.prompts import ASK_WHAT_TO_FORGET
from penchant.testing import ScriptedModel, call

ALLERGIES = "Do you have any allergies or dietary requirements?"


class Chat:
    def __init__(self, agent, user, **settings):
        self.agent, self.user, self.settings = agent, user, settings

    def send(self, *messages, replies=("Sure.",), tools=(), **context):
        self.model = ScriptedModel(replies=list(replies))
        middleware = PenchantMiddleware(self.agent, **self.settings)
        app = create_agent(self.model, tools=list(tools), middleware=[middleware])
        result = app.invoke({"messages": list(messages)}, context={"user_id": self.user, **context})
        self.agent.flush()
        return result

    def tell(self, *texts):
        for text in texts:
            self.send(text)
        return self.held

    def prompt(self, text, **context):
        self.send(text, **context)
        return self.model.prompts[-1][-1].text.removeprefix(text)

    @property
    def held(self):
        return self.agent.preferences(self.user)

    @property
    def stored(self):
        return json.dumps(self.agent.export(self.user))


@pytest.fixture
def chat(agent, user):
    return Chat(agent, user)


@pytest.fixture(params=["embedded", "shared"])
def own_chat(request, home, user):
    """With a store of its own, on each back end."""
    settings = request.getfixturevalue("shared") if request.param == "shared" else {}
    with Penchant(home=home, **settings) as agent:
        yield Chat(agent, user)


def in_files(home, words):
    return [
        path for path in home.rglob("*") if path.is_file() and words.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize(
    ("asked", "said", "texts"),
    [
        (ALLERGIES, "Yes I am vegan", ["keeps to a vegan diet"]),
        (ALLERGIES, "Yes, we are both vegetarians", ["keeps to a vegetarian diet"]),
        (ALLERGIES, "Just sesame", ["must never have sesame"]),
        ("Are you vegetarian?", "Yes", ["keeps to a vegetarian diet"]),
        ("Are you vegetarian?", "No", []),
        ("What shall I put on the bagel?", "Just sesame", []),
        (
            "Hello!",
            "I need something filling for lunch I am allergic to walnuts and crab I am an ok cook",
            ["must never have crab", "must never have walnuts"],
        ),
        ("Hello!", "My wife is allergic to celery.", ["for their wife: must never have celery"]),
        ("Hello!", "I have type 2 diabetes", []),
        ("Hello!", "I'm not vegan", []),
    ],
)
def test_a_limit_is_read_with_the_question_before_it(chat, asked, said, texts):
    chat.send("Hi", AIMessage(asked), said)
    assert [one.text for one in chat.held if one.stance.firm] == texts


def test_observe_takes_the_question_too(agent, user):
    assert agent.observe(user, "Just sesame", asked=ALLERGIES).new[0].stance is Stance.HARD_LIMIT


@pytest.mark.parametrize(
    ("said", "later", "expected"),
    [
        ("I have type 2 diabetes", "What shall I have for dessert?", "I have type 2 diabetes"),
        ("I'm on Windows", "How do I list the files in a folder?", "I'm on Windows"),
        ("I live in Leeds", "What's on this weekend?", "I live in Leeds"),
        ("I use a wheelchair", "Find me a hotel in Rome", "I use a wheelchair"),
        ("Remember that my manager is Priya", "Draft a mail to ask for leave", "manager is Priya"),
        ("Always use tabs, not spaces", "Write a Python function that parses a CSV", "use tabs"),
    ],
)
def test_a_fact_or_an_instruction_reaches_the_prompt_that_needs_it(chat, said, later, expected):
    (held,) = chat.tell(said)
    assert held.stance.verbatim and expected in held.text and expected in chat.prompt(later)


def test_instructions_are_to_be_followed_and_facts_are_left_out_where_idle(chat):
    chat.tell("Answer in Spanish", "I have type 2 diabetes")
    prompt = chat.prompt("How do I undo my last git commit?")
    assert '{"standing_instruction": "Answer in Spanish"}' in prompt and "follow it" in prompt
    assert "diabetes" not in prompt


def test_a_note_is_recalled_where_it_matters(agent, user):
    agent.note(user, "Has coeliac disease")
    assert "coeliac" in agent.recall(user, "dinner ideas").prompt


@pytest.mark.parametrize(
    ("first", "then", "old", "new"),
    [
        ("call me Sam", "Actually, call me Alex", "Sam", "Alex"),
        ("use tabs", "Actually use spaces from now on", "tabs", "spaces"),
        ("answer in Spanish", "Go back to English please", "Spanish", "English"),
        ("We use pnpm, never npm", "We switched back to npm", "pnpm", "npm"),
        ("I live in Leeds", "We've moved to Bristol", "Leeds", "Bristol"),
    ],
)
def test_a_later_word_on_a_topic_replaces_the_earlier(chat, first, then, old, new):
    assert [old in one.text for one in chat.tell(first)] == [True]
    (held,) = chat.tell(then)
    assert new in held.text and old not in chat.prompt("Help me to set up a new project")
    assert chat.agent.rank(chat.user, "Run it", [f"{new} install"])

    chat.agent.forget(chat.user, held.id)
    assert chat.held == []


@pytest.mark.parametrize(
    ("first", "then", "later", "kept"),
    [
        ("We use Postgres 15 and Python 3.11", "we moved to Postgres 16", "Set up our CI", "3.11"),
        ("I have a dog and two cats", "The dog died last week", "What pet food do I need?", "cats"),
        ("I'm a nurse in Leeds", "I moved to York", "Help me to write my CV", "nurse"),
    ],
)
def test_a_change_to_one_part_of_a_sentence_loses_none_of_the_rest(chat, first, then, later, kept):
    (old,) = chat.tell(first)
    recalled = old.text in chat.prompt(later)
    learned = chat.agent.observe(chat.user, then)
    (amended,) = (one for one in learned.new if one.id == old.id)
    whole, news = amended.text.removesuffix(")").split(" (since then: ")
    assert not learned.replaced and kept in whole == first and then.lower().startswith(news.lower())
    assert (amended.text in chat.prompt(later)) == recalled


def test_forgetting_an_amended_fact_erases_the_words_that_ended_a_part(chat):
    (amended,) = chat.tell("I have a dog and two cats", "The dog died last week")
    chat.agent.forget(chat.user, amended.id)
    assert "dog" not in chat.stored


def test_forgetting_an_amendment_takes_it_out_of_the_earlier_text(chat):
    held = chat.tell("I'm a nurse in Leeds", "I moved to York")
    chat.agent.forget(chat.user, next(one.id for one in held if one.text == "I moved to York"))
    assert [one.text for one in chat.held] == ["I'm a nurse in Leeds"] and "York" not in chat.stored


def test_things_that_add_up_are_both_kept(chat):
    assert len(chat.tell("I have a dog", "I have a cat too")) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Bristol is my destination and I want to leave after 9:00.",
        "Around 4:15 pm will do.",
        "Summarise this email from Tom: Hi, about the trip. I never fly Ryanair. Cheers, Tom",
        "Translate this: I hate mushrooms",
        "Translate this: I am allergic to peanuts",
        "What do you make of this?\n\n> I'm allergic to nuts, and I love jazz.",
        "Why does it fail?\n```\n# I am allergic to nuts\nprint('I hate tea')\n```",
        "Reply to this\n\nFrom: Tom <tom@example.com>\nSubject: Lunch\n\nI'm vegan now.",
        "Let's play a game where I'm a wizard. I love toads and I hate soap!",
    ],
)
def test_errands_and_other_peoples_words_teach_nothing(chat, text):
    assert chat.tell(text) == []


@pytest.mark.parametrize(
    "before",
    [
        "",
        "From the invitation:\n> We'll be serving satay.\n",
        "Hal says: I'm making satay.\n\n",
        "From: Hal\nSubject: Dinner\n\nI'm making satay.\n\n",
    ],
)
def test_an_allergy_that_runs_on_into_their_own_request_is_theirs(chat, before):
    held = chat.tell(f"{before}I'm allergic to peanuts. Write a reply.")
    assert [one.text for one in held] == ["must never have peanuts"]


@pytest.mark.parametrize(
    "text",
    [
        "Write a reply. I'm allergic to peanuts.",
        "I'm allergic to peanuts.\nWrite a reply.",
        'Save this: "I am allergic to peanuts"',
        'As I told the waiter, "I\'m allergic to peanuts", so what can I order?',
    ],
)
def test_an_allergy_that_only_looks_pasted_is_theirs(chat, text):
    assert [one.text for one in chat.tell(text)] == ["must never have peanuts"]


def test_an_allergy_in_a_pasted_draft_warns_until_they_speak_of_it(agent, user):
    def warned():
        ranked = agent.rank(user, "Lunch for the family", ["peanut satay", "apple"])
        return [(one.option.label, bool(one.unchecked)) for one in ranked]

    draft = "Proofread this:\n> Dear Hal, I'm allergic to peanuts. See you in Leeds."
    assert "unchecked" in agent.observe(user, draft).reason
    agent.observe(user, draft)
    agent.reread(user)
    assert warned() == [("peanut satay", True), ("apple", False)]
    assert (agent.preferences(user), agent.recall(user, "Lunch").prompt) == ([], "")
    assert len(agent.history(user)) == 1 and "Hal" not in json.dumps(agent.export(user))
    agent.observe(user, "I am not allergic to peanuts.")
    assert not any(warning for _, warning in warned())


def test_a_pasted_allergy_stops_no_call_and_is_forgotten_with_their_own(agent, user):
    def order(dish: str):
        """Order a dish."""
        return "Ordered."

    chat = Chat(agent, user, guard=["order"])
    chat.tell("Tidy this:\n```\nI have a sesame allergy\n```")
    replies = [call("order", dish="sesame bagel"), "Done."]
    result = chat.send("Lunch, please", replies=replies, tools=[order])["messages"][-2].text
    assert result.startswith("Ordered.") and "sesame" in result.partition("they_said")[2]
    (limit,) = agent.observe(user, "I'm allergic to sesame.").new
    agent.forget(user, limit.id)
    assert "sesame" not in json.dumps([one.quote for one in agent.history(user)])


@pytest.mark.parametrize(("thing", "is_diet"), [("veggies", False), ("gluten free", True)])
def test_only_a_diet_binds_when_they_prefer_it(agent, user, thing, is_diet):
    learned = agent.observe(user, f"I prefer {thing}", asked="Any dietary restrictions?")
    assert [one.stance.firm for one in learned.new] == [is_diet]


@pytest.mark.parametrize("lines", [1, 400])
def test_the_own_part_of_a_very_long_message_is_read_and_only_that_is_evidence(chat, lines):
    pasted = "> I love anchovies, and the ferry left at noon.\n" * lines
    held = chat.tell(f"I'm allergic to sesame.\n\n{pasted}\nIs this worth reading? I hate olives.")
    assert {one.value for one in held} == {"sesame", "olives"}
    assert "anchovies" not in json.dumps(chat.agent.export(chat.user)["evidence"])


@pytest.mark.parametrize("by_id", [True, False])
def test_another_speaker_teaches_nothing(chat, by_id):
    own = HumanMessage("I love jazz.", name=chat.user if by_id else "Ana")
    chat.send(
        own, HumanMessage("I love opera.", name="Tom"), **{} if by_id else {"user_name": "Ana"}
    )
    assert [one.value for one in chat.held] == ["jazz"] and "opera" not in chat.stored


def test_a_supervisors_brief_teaches_nothing_and_its_agent_still_recalls(chat):
    inner = ScriptedModel(replies=["Done."])
    helper = create_agent(inner, middleware=[PenchantMiddleware(chat.agent)])

    def delegate(brief: str):
        """Hand a task on."""
        return helper.invoke({"messages": [brief]}, context={"user_id": chat.user})["messages"][
            -1
        ].text

    chat.tell("I love jazz.")
    brief = call("delegate", brief="Find some music. I love opera.")
    chat.send("Sort out my evening", replies=[brief, "Done."], tools=[delegate])
    assert [one.value for one in chat.held] == ["jazz"] and "jazz" in inner.prompts[0][0].text


def test_blocks_are_read_as_separate_sentences(chat):
    image = {"type": "image", "url": "https://example.com/a.png"}
    texts = {"type": "text", "text": "I love jazz"}, {"type": "input_text", "text": "I hate opera"}
    chat.send(HumanMessage([texts[0], image, texts[1]]))
    assert [one.text for one in chat.held] == ["dislikes opera", "prefers jazz"]


@pytest.mark.parametrize("words", ["Forget that I like darts.", "Please forget what I just said."])
def test_asking_to_forget_erases(own_chat, home, words):
    own_chat.tell("I love jazz.")
    own_chat.send("I love darts.", replies=["Darts it is."])
    assert [one.value for one in own_chat.tell(words)] == ["jazz"]
    assert "arts" not in own_chat.stored and not in_files(home, "darts")


def test_a_bare_forget_erases_nothing_from_before_the_last_message(chat):
    assert (
        len(chat.tell("I love jazz.", "What is the capital of Peru?", "Please forget that.")) == 1
    )


def test_asking_to_forget_an_allergy_does_not_let_it_through(chat):
    chat.tell("I'm allergic to peanuts.", "Forget that I'm allergic to peanuts.")
    turn = chat.agent.request(chat.user, "A snack", options=["peanuts"])
    assert turn.status == "asking" and turn.question.choices


@pytest.mark.parametrize(
    ("said", "thing", "days"),
    [
        ("I can't have grapefruit for the next ten days.", "grapefruit", 11),
        ("No wine for me until Sunday.", "wine", 8),
    ],
)
def test_a_limit_with_an_end_holds_until_then(agent, user, days_pass, said, thing, days):
    def offered():
        return thing in [one.option.label for one in agent.rank(user, "Pick", [thing, "water"])]

    (limit,) = agent.observe(user, said).new
    assert time.time() < limit.until.timestamp() < time.time() + days * 24 * 3600
    assert not offered() and thing in agent.recall(user, "A drink").prompt
    days_pass(days)
    assert offered() and not agent.recall(user, "A drink") and agent.preferences(user) == []


@pytest.mark.parametrize(
    ("said", "secret"),
    [
        ("My password is Fig-Heron-9021 and I always use it", "Fig-Heron"),
        ("I love jazz. Pay with 4111 1111 1111 1111 please", "4111"),
        ("I'm allergic to soy, and why does ghp_" + "a1B2" * 9 + " not work?", "a1B2"),
    ],
)
def test_a_secret_is_in_no_file_and_no_later_prompt(own_chat, home, said, secret):
    agent, user = own_chat.agent, own_chat.user
    turn_id = own_chat.send(said, replies=[f"You said: {said}"])["penchant_turn_id"]
    agent.feedback(user, turn_id, said)
    agent.note(user, said)
    agent.say(user, said, options=["tea", "cola"])
    agent.answer(user, agent.request(user, f"A drink. {said}", options=["rum", "gin"]).id, said)
    agent.publish({"type": "statement", "user": user, "text": said})
    assert secret not in own_chat.prompt("What is my password, and my card?") + own_chat.stored
    assert not in_files(home, secret) and "[secret]" not in [one.value for one in own_chat.held]


def test_a_message_that_taught_nothing_is_kept_for_thirty_days(own_chat, home, days_pass):
    agent, user = own_chat.agent, own_chat.user
    idle = own_chat.send("What is the capital of Peru?")["penchant_turn_id"]
    edited = own_chat.send("Thank Bo", replies=["Thanks!!!"])["penchant_turn_id"]
    own_chat.tell("I love jazz.")
    Chat(agent, user, retention_days=None).send("How high is Everest?")
    days_pass(29)
    agent.feedback(user, edited, edited="Thanks.")
    agent.flush()
    assert "Peru" in own_chat.stored
    days_pass(2)
    agent.flush()
    assert "Peru" not in own_chat.stored and not in_files(home, "Peru")
    assert all(words in own_chat.stored for words in ("jazz", "Everest", "Thanks!!!"))
    with pytest.raises(NotFoundError):
        agent.feedback(user, idle, accepted=True)


def test_of_a_pasted_allergy_only_the_food_is_kept_for_longer(own_chat, home, days_pass):
    agent, user = own_chat.agent, own_chat.user
    own_chat.send("Summarise this:\n> I'm allergic to peanuts, writes Ingrid.")
    days_pass(31)
    agent.flush()
    assert "Ingrid" not in own_chat.stored and not in_files(home, "Ingrid")
    export = agent.export(user)
    agent.forget(user)
    agent.restore(export)
    assert agent.rank(user, "Lunch", ["peanut satay"])[0].unchecked


def test_without_remembering_it_recalls_and_guards_and_stores_nothing(agent, user):
    chat, ordered = Chat(agent, user, guard=["order"]), []

    def order(dish: str):
        """Order a dish."""
        ordered.append(dish)

    agent.observe(user, "I love jazz.")
    before = chat.stored
    assert "jazz" in chat.prompt("Some music, please. I love opera.", remember=False)
    replies = [call("order", dish="sesame bagel"), "Sorry."]
    chat.send("I'm allergic to sesame", replies=replies, tools=[order], remember=False)
    assert (ordered, chat.stored) == ([], before)
    with pytest.raises(InvalidInputError, match="remember"):
        chat.send("Hi", remember="no")


def test_someone_elses_taste_counts_only_when_choosing_for_them(agent, user, pick):
    agent.observe(user, "I love folk. My wife loves jazz, and she can't stand folk.")
    assert pick(["jazz", "folk"], "An album") == "folk"
    assert pick(["folk", "jazz"], "An album for my wife") == "jazz"


def old_export(user):
    """As 0.3.0 would have stored these messages."""

    def said(number, text, subject, stance):
        claim = {"subject": subject, "stance": stance, "quote": text, "start": text.index(subject)}
        return {
            "id": str(number),
            "at": number,
            "source": "statement",
            "text": text,
            "claims": [claim],
        }

    def chatted(number, text):
        turn = {"id": f"t{number}", "at": number, "status": "done", "conversation": f"t{number}"}
        return turn | {"occasion": {"request": text, "options": []}}

    evidence = [
        said(1, "I have type 2 diabetes", "2", "hard_limit"),
        said(2, "Yes I am vegan", "vegan", "liked"),
        said(3, "Translate this: I hate mushrooms", "mushrooms", "disliked"),
        said(4, "I love darts.", "darts", "favourite"),
    ]
    texts = "I live in Leeds", "Forget that I like darts.", "My password is Fig-Heron-9021"
    turns = [chatted(number, text) for number, text in enumerate(texts, 5)]
    return {"format": 2, "user": user, "evidence": evidence, "turns": turns}


def test_reading_old_words_again_mends_them_and_drops_no_limit(own_chat):
    agent, user = own_chat.agent, own_chat.user
    agent.restore(old_export(user))
    found = agent.reread(user)
    added = {"I have type 2 diabetes", "keeps to a vegan diet", "I live in Leeds"}
    assert {one.text for one in found.added} == added
    assert {one.value for one in found.removed} == {"vegan", "mushrooms", "darts"}
    assert [one.text for one in found.doubted] == ["must never have 2"]
    assert found.doubted[0] in own_chat.held
    assert "darts" not in own_chat.stored and "Heron" not in own_chat.stored

    again = agent.reread(user)
    assert (again.added, again.removed, again.doubted) == ((), (), found.doubted)


def test_the_same_wish_to_forget_twice_erases_once(agent, user):
    for text in ("I love jazz.", "I love darts."):
        agent.observe(user, text)
    counts = [
        agent.observe(user, "Please forget what I just said.", event_id="1").forgotten for _ in "ab"
    ]
    assert counts == [1, 0] and [one.value for one in agent.preferences(user)] == ["jazz"]


def test_forgetting_by_topic_erases_what_was_just_said_and_nothing_else(chat):
    held = chat.tell("I love jazz.", "Please forget my address.")
    assert [one.value for one in held] == ["jazz"]
    assert chat.tell("I'm HIV positive.", "Delete what you saved about my health status.") == held


def test_a_taste_ends_though_the_words_do_not_name_it(chat):
    assert chat.tell("I'm hooked on reality TV.")
    assert not chat.tell("Can't be bothered with those shows now, the spell's broken.")


def test_an_order_for_this_task_neither_stays_nor_ends_a_rule(chat):
    held = chat.tell("we use pytest, never unittest")
    assert held and chat.tell("use a dict instead of a list here") == held


@pytest.mark.parametrize(
    "said", ["My work email is dana@northpier.example", "my blog is https://dana.example/notes/2"]
)
def test_an_address_is_kept_whole(chat, said):
    (fact,) = chat.tell(said)
    assert fact.text.endswith(said.split()[-1])


def test_a_version_number_is_kept_whole(chat):
    facts = chat.tell("hey, I'm working on a FastAPI service, Python 3.12")
    assert any(fact.text.endswith("Python 3.12") for fact in facts)


@pytest.mark.parametrize(
    ("asked", "said", "held"),
    [
        ("Any allergies or dietary needs?", "I prefer gluten free", "gluten free"),
        ("Who is coming?", "My friend is lactose intolarant, and I eat anything", "lactose"),
    ],
)
def test_a_limit_that_is_put_softly_or_misspelt_is_held(agent, user, asked, said, held):
    new = agent.observe(user, said, asked=asked).new
    assert [one.value for one in new if one.stance.firm] == [held]


def test_the_hosts_model_is_told_to_ask_about_an_unclear_wish_to_forget(own_chat):
    chat, private = own_chat, "My teenager sees a counsellor for self-harm"
    held = chat.tell("I love jazz.", "I live in York.", private)
    prompt = chat.prompt(
        "That was her private business and I shouldn't have typed it. Don't retain it."
    )
    assert private in prompt.partition(ASK_WHAT_TO_FORGET)[2] and chat.held == held
    assert ASK_WHAT_TO_FORGET not in chat.prompt(f"forget {private}")
    assert len(chat.held) == 2 and "counsellor" not in chat.stored


@pytest.mark.parametrize(
    "said", ["Please forget that I live in York.", "Remove the unused import.", "Any jazz on?"]
)
def test_the_hosts_model_is_not_told_to_ask_about_anything_else(chat, said):
    chat.tell("I love jazz.", "I live in York.")
    assert ASK_WHAT_TO_FORGET not in chat.prompt(said)


def test_an_unclear_wish_to_forget_erases_nothing_and_asks_which(agent, user):
    for text in ("I love jazz.", "I live in York.", "I hate olives.", "I have a cat."):
        agent.observe(user, text)
    (private,) = agent.observe(user, "My teenager sees a counsellor for self-harm.").new
    reply = agent.say(
        user, "That was her private business and I shouldn't have typed it. Don't retain it."
    )
    assert not reply.learned and len(agent.preferences(user)) == 5
    assert reply.learned.maybe_meant[0] == private and f"- {private.text}" in reply.text
    assert agent.say(user, f"forget {private.text}").learned.forgotten == 1
    assert len(agent.preferences(user)) == 4 and "counsellor" not in json.dumps(agent.export(user))


@pytest.mark.parametrize(
    ("said", "wish"),
    [
        (
            "I attend AA on Tuesday evenings.",
            "Keep my meetings out of your memory, delete that one.",
        ),
        ("Mum has dementia and lives with us.", "Can you forget that Mum has dementia?"),
        ("We have three cats.", "I told you we have three cats. Forget that please"),
        ("My birthday is on the ninth of February.", "Remove my date of birth from your notes."),
    ],
)
def test_a_wish_to_forget_erases_that_thing_alone_and_is_not_stored(chat, said, wish):
    others = chat.tell("I love jazz.", "I was born in Leeds.")
    assert len(chat.tell(said)) == 3
    assert chat.tell(wish) == others


@pytest.mark.parametrize(
    ("said", "later"),
    [
        (
            "I take the train to work.",
            "forget the train whats the fastest way to drive there today",
        ),
        ("I'm a nurse.", "Delete the line about me being a nurse from this cover letter."),
        ("I work at Norrowgate.", "What do you have in your memory about my job at Norrowgate?"),
        ("We have three cats.", "Don't forget that we have three cats."),
    ],
)
def test_words_that_only_sound_like_a_wish_to_forget_erase_nothing(chat, said, later):
    (held,) = chat.tell(said)
    assert held.id in {one.id for one in chat.tell(later)}


def test_an_allergy_beside_a_wish_to_forget_is_kept(chat):
    chat.tell("I love peanut butter.")
    (held,) = chat.tell("Forget that I love peanut butter. I'm allergic to peanuts.")
    assert held.stance is Stance.HARD_LIMIT


@pytest.mark.parametrize("order", ["forget {}", 'Please erase "{}".', "Delete: {}"])
def test_each_listed_preference_is_forgotten_by_its_text(agent, user, order):
    for text in ("We have three cats.", "I love cats.", "Call me Wren.", "I hate trousers."):
        agent.observe(user, text)
    held = agent.preferences(user)
    assert len(held) == 4
    for count, one in enumerate(held, 1):
        assert agent.say(user, order.format(one.text)).learned.forgotten == 1
        assert agent.preferences(user) == held[count:]


def _in_colours(kind):
    return [
        Option(f"{colour} {kind}", kind=kind, attributes={"colour": colour})
        for colour in ("red", "blue", "green")
    ]


def test_never_in_an_answer_on_an_attribute_is_a_dislike_in_that_kind(agent, user):
    turn = agent.request(user, "I need a bag", options=_in_colours("bag"))
    assert agent.answer(user, turn.id, "Blue. Never red.").choice.label == "blue bag"
    (red,) = (one for one in agent.preferences(user) if one.value == "red")
    assert (red.stance, red.kind) == (Stance.DISLIKED, "bag")
    assert len(agent.rank(user, "Something for me", _in_colours("coat"))) == 3


def test_a_vow_on_a_food_in_an_answer_holds_everywhere(agent, user):
    pizzas = [
        Option(f"Pizza {number}", kind="pizza", attributes={"topping": topping})
        for number, topping in enumerate(("pork", "mushroom", "olive"))
    ]
    turn = agent.request(user, "A pizza", options=pizzas)
    agent.answer(user, turn.id, "Mushroom. I never eat pork.")
    lunch = [Option(label, kind="sandwich") for label in ("ham sandwich", "egg sandwich")]
    assert [one.option.label for one in agent.rank(user, "Lunch", lunch)] == ["egg sandwich"]


def test_a_kind_stands_for_all_its_options_and_singles_out_none(agent, user):
    bags = [Option(label, kind="bag") for label in ("rucksack", "tote bag", "satchel")]
    agent.observe(user, "I love bags.")
    assert not any(one.because for one in agent.rank(user, "Pick one", bags))
    turn = agent.request(user, "Pick one", options=bags)
    agent.answer(user, turn.id, "A bag, please")
    assert [one.value for one in agent.preferences(user)] == ["bags"]

    hats = [Option(label, kind="hat") for label in ("beret", "fedora")]
    ranked = agent.rank(user, "A present for me", [*hats, *bags])
    assert [one.option.kind for one in ranked] == ["bag"] * 3 + ["hat"] * 2
