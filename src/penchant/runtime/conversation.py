"""Work out what a chat message is: an answer, feedback, a statement or a new request."""

from dataclasses import dataclass, replace
from typing import Literal

from penchant.beliefs.learning import Learned
from penchant.domain.evidence import Evidence, Occasion
from penchant.domain.options import Option
from penchant.domain.turns import Question, Turn, TurnRecord
from penchant.domain.words import occurrences
from penchant.language import kinds
from penchant.language.embedder import Embedder
from penchant.language.readers.base import Reader
from penchant.nodes.update_drift import answer_event, keeping, understand
from penchant.rubrics.reactions import comments_on
from penchant.runtime import arguments
from penchant.runtime.runner import Runner
from penchant.stores.people import Person

BARE_WORDS = 3
SAME_SORT = 0.55
"""How like a listed value a new one must be: "purple" answers on colour, and "nachos" do not."""
HINT_IN_CHAT = 0.15
"""A message may be about anything, so it takes a clear hint to count as the answer."""

Intent = Literal["answer", "feedback", "statement", "request"]


@dataclass(frozen=True, kw_only=True)
class Reply:
    """What `say` made of a message."""

    intent: Intent
    turn: Turn | None = None
    """The turn that an answer or a request led to. None if the agent cannot do it."""
    learned: Learned | None = None
    """What feedback or a statement taught."""

    @property
    def question(self) -> Question | None:
        return self.turn.question if self.turn else None

    @property
    def choice(self) -> Option | None:
        return self.turn.choice if self.turn else None


async def say(
    runner: Runner, user: str, text: str, conversation: str | None, options: tuple[Option, ...]
) -> Reply:
    services = runner.services
    words = arguments.statement(arguments.new_id(None), services.clock(), text)
    last = await services.ledger.last_turn(user, conversation)
    intent = await _intent(runner, user, words, last, options)
    if last and intent == "answer":
        return Reply(intent=intent, turn=await runner.answer(user, last.id, text))
    if last and intent == "feedback":
        words = _reaction(words, last)
    doable = await kinds.asked_for(text, options, services.embedder) if intent == "request" else ()
    if doable or (
        intent == "request" and await services.writer_for(await services.people.load(user))
    ):
        occasion = Occasion(request=text, options=options if doable else ())
        record = replace(arguments.turn(services, words.id, occasion), conversation=conversation)
        return Reply(intent=intent, turn=await runner.request(user, record, 1))
    return Reply(intent=intent, learned=await runner.learn(user, words))


async def _intent(
    runner: Runner, user: str, words: Evidence, last: TurnRecord | None, options: tuple[Option, ...]
) -> Intent:
    services, text = runner.services, words.quote
    person = await services.people.load(user)
    reader = services.reader_for(user, person)
    async with keeping(user, person, words, services):
        if last and last.status == "asking":
            if await answers(text, last, reader, services.embedder) and not await runner.expired(
                last
            ):
                return "answer"
        elif last and await as_feedback(words, last, person, reader, services.embedder):
            return "feedback"
        reading = await reader.read(text)
    if reading.request:
        return "request"
    if any(claim.lasting for claim in reading.claims) or reading.agrees is not None:
        return "statement"
    if reading.claims or len(text.split()) > BARE_WORDS:
        return "request" if options and reading.claims else "statement"
    # "Dinner please" has no verb, and is a request all the same.
    known = {option.kind for option in options if option.kind}
    about_some = len(known) > 1 and await kinds.asked_for(text, options, services.embedder)
    return "request" if about_some or any(occurrences(k, text) for k in known) else "statement"


async def answers(text: str, last: TurnRecord, reader: Reader, embedder: Embedder) -> bool:
    """Whether the text answers the open question of `last`."""
    asked = last.asked[-1]
    meaning = await understand(
        answer_event(last, text, 0), asked, reader, embedder, hint_chance=HINT_IN_CHAT
    )
    known = {*asked.listed, *last.occasion.traits}
    values = {c.value for c in meaning.claims if c.value and c.value in known}
    if new := {c.value for c in meaning.claims if c.value and c.lasting} - values:
        vectors = await embedder.embed(one.name for one in (*new, *asked.listed))
        listed = [vectors[one.name] for one in asked.listed]
        values |= {v for v in new if max(vectors[v.name] @ one for one in listed) > SAME_SORT}
    decided = meaning.wanted or meaning.wanted_none or meaning.accepted is not None
    if not (values or decided or meaning.indifferent):
        return False
    # "Can I have the bus?" answers; "Find me a hotel" moves on.
    on_topic = meaning.wanted in asked.option_ids or bool(values & set(asked.listed))
    return on_topic or not (await reader.read(text)).request


async def as_feedback(
    words: Evidence, last: TurnRecord, person: Person, reader: Reader, embedder: Embedder
) -> Evidence | None:
    """The words as feedback on `last`, if that is what they are."""
    event = _reaction(words, last)
    if not last.occasion.options and comments_on(words.quote, last):
        return event
    meaning = await understand(event, None, reader, embedder, hint_chance=0)
    reading = await reader.read(words.quote)
    if reading.request and reading.agrees is not False:
        return None
    states_taste = any(claim.lasting for claim in reading.claims)
    if meaning.accepted is None or (states_taste and reading.agrees is None):
        return None
    commented = any(
        one.turn_id == last.id and one.source == "words" for one in person.memory.evidence.values()
    )
    # A "thanks" after a correction must not take its place.
    return event if not commented or (meaning.wanted is not None and not states_taste) else None


def _reaction(words: Evidence, last: TurnRecord) -> Evidence:
    """In a chat, "the second one" counts among what the last question showed, if there was one."""
    event = arguments.feedback(words.id, words.at, last, words.text, None, None, None)
    listed = last.asked[-1].listed if last.asked else ()
    return replace(event, listed=listed if last.occasion.traits.keys() >= {*listed} else ())
