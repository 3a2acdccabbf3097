"""Work out what a chat message is: an answer, feedback, a statement or a new request."""

from dataclasses import dataclass
from typing import Literal

from penchant import arguments
from penchant.beliefs.learning import Learned
from penchant.beliefs.options import Option
from penchant.beliefs.turns import Question, Turn, TurnRecord
from penchant.beliefs.words import occurrences
from penchant.language import kinds
from penchant.language.reader import Reading
from penchant.nodes.update_drift import answer_event, understand
from penchant.runner import Runner

BARE_WORDS = 3

Intent = Literal["answer", "feedback", "statement", "request"]


@dataclass(frozen=True, kw_only=True)
class Reply:
    """What `say` made of a message."""

    intent: Intent
    turn: Turn | None = None
    """The turn that an answer or a request led to. None if no option is of the kind asked for."""
    learned: Learned | None = None
    """What feedback or a statement taught."""

    @property
    def question(self) -> Question | None:
        return self.turn.question if self.turn else None

    @property
    def choice(self) -> Option | None:
        return self.turn.choice if self.turn else None


async def intent_of(
    runner: Runner, user: str, text: str, last: TurnRecord | None, options: tuple[Option, ...]
) -> Intent:
    reading = await runner.services.reader.read(text)
    if last and last.status == "asking":
        if await _answers(runner, last, reading) and not await runner.expired(last):
            return "answer"
    elif last and await _comments_on(runner, user, last, reading):
        return "feedback"
    if reading.request:
        return "request"
    if any(claim.lasting for claim in reading.claims) or reading.agrees is not None:
        return "statement"
    if reading.claims or len(text.split()) > BARE_WORDS:
        return "request" if options and reading.claims else "statement"
    # "Dinner please" has no verb, and is a request all the same.
    known = {option.kind for option in options if option.kind}
    about_some = len(known) > 1 and await kinds.asked_for(text, options, runner.services.embedder)
    return "request" if about_some or any(occurrences(k, text) for k in known) else "statement"


async def _answers(runner: Runner, last: TurnRecord, reading: Reading) -> bool:
    asked = last.asked[-1]
    meaning = await understand(answer_event(last, reading.text, 0), asked, runner.services)
    known = {*asked.listed, *last.occasion.traits}
    values = {c.value for c in meaning.claims if c.value and (c.value in known or c.lasting)}
    if reading.request:
        # "Can I have the bus?" answers; "Find me a hotel" moves on.
        return meaning.wanted in asked.option_ids or bool(values & set(asked.listed))
    decided = meaning.wanted or meaning.wanted_none or meaning.accepted is not None
    return bool(values or decided or meaning.indifferent)


async def _comments_on(runner: Runner, user: str, last: TurnRecord, reading: Reading) -> bool:
    if reading.request and reading.agrees is not False:
        return False
    event = arguments.feedback("", 0, last, reading.text, None, None, None)
    meaning = await understand(event, None, runner.services)
    states_taste = any(claim.lasting for claim in reading.claims)
    if meaning.accepted is None or (states_taste and reading.agrees is None):
        return False
    memory = (await runner.services.people.load(user)).memory
    commented = any(e.turn_id == last.id and e.source == "words" for e in memory.evidence.values())
    # A "thanks" after a correction must not take its place.
    return not commented or (meaning.wanted is not None and not states_taste)
