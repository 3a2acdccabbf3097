"""Hold a conversation: work out what each message does, and reply to it."""

from dataclasses import dataclass, replace
from typing import Literal

from penchant.beliefs.asking import ANSWERS_LAST
from penchant.domain.catalogue import Catalogue
from penchant.domain.constraints import Condition, Constraints, Term
from penchant.domain.evidence import Evidence, Occasion
from penchant.domain.options import Option
from penchant.domain.preferences import Learned
from penchant.domain.turns import Question, Turn, TurnRecord
from penchant.domain.words import stems
from penchant.language import replies
from penchant.language.readers.base import Reading
from penchant.language.requests import acts
from penchant.language.requests.index import Index
from penchant.pipeline import follow, learn
from penchant.pipeline.answers import is_answer
from penchant.pipeline.assess import assess, with_constraints
from penchant.pipeline.decide import conclude
from penchant.pipeline.forget import current
from penchant.pipeline.forget_requests import wish_of
from penchant.pipeline.intent import Heard
from penchant.pipeline.interpret import Interpretation, interpret
from penchant.pipeline.read import read
from penchant.runtime import arguments
from penchant.runtime.reactions import as_feedback
from penchant.runtime.runner import Runner, view
from penchant.stores.people import Person

IDLE_SECONDS = 3600
"""After this long, only words that lean on the last search carry it on."""

Intent = Literal["answer", "feedback", "statement", "request", "question", "greeting"]


@dataclass(frozen=True, kw_only=True)
class Reply:
    """What `say` made of a message."""

    intent: Intent
    turn: Turn | None = None
    """The question or the offer that it led to."""
    learned: Learned | None = None
    """What it taught."""
    text: str = ""
    """The whole reply in words, ready to show."""

    @property
    def question(self) -> Question | None:
        return self.turn.question if self.turn else None

    @property
    def choice(self) -> Option | None:
        return self.turn.choice if self.turn else None


async def say(
    runner: Runner, user: str, text: str, conversation: str | None, options: Catalogue | None
) -> Reply:
    services = runner.services
    if acts.GREETING.fullmatch(text):
        return Reply(intent="greeting", text=replies.greeting(options))
    if acts.ASKS_WHAT_IS_KNOWN.fullmatch(text):
        return Reply(intent="question", text=replies.known(await current(user, services)))
    person, last = (
        await services.people.load(user),
        await services.ledger.last_turn(user, conversation),
    )
    words = arguments.statement(arguments.new_id(None), services.clock(), text)
    async with learn.keeping(user, person, words, services):
        exchange = Exchange(runner, person, words, conversation, last, options)
        reply = await exchange.reply()
    if reply.text:
        return reply
    idle = reply.learned is not None and reply.learned.reason == learn.NO_TASTE
    if idle and reply.intent == "statement":
        return replace(reply, text=replies.to_idle_talk(options))
    stuck = reply.intent == "request" and not reply.turn
    return replace(reply, text=replies.in_words(reply.turn, reply.learned, options, stuck=stuck))


class Exchange:
    """One message, after the last turn of its conversation."""

    def __init__(
        self,
        runner: Runner,
        person: Person,
        words: Evidence,
        conversation: str | None,
        last: TurnRecord | None,
        options: Catalogue | None,
    ) -> None:
        self._runner, self._services, self._person = runner, runner.services, person
        self._words, self._text, self._conversation = words, words.quote, conversation
        self._last, self._options = last, options
        shown = last.occasion.catalogue if last else Catalogue.unchecked(())
        self._catalogue = options or shown
        self._same_shop = any(option.id in self._catalogue.places for option in shown[:100])

    async def reply(self) -> Reply:
        last, services = self._last, self._services
        # With a chat model, this look must not cost a call.
        look = await services.local_reader.read(self._text)
        wish = await wish_of(self._person, self._words, look, services)
        if wish and not (self._catalogue and _forgets_options(look)):
            return Reply(intent="statement", learned=await self._learn(self._words))
        if last and last.status == "asking":
            expired = await self._runner.expired(self._person.user, last)
            if not expired and await self._answers(last):
                turn = await self._runner.answer(self._person.user, last.id, self._text)
                return Reply(intent="answer", turn=turn)
            return await self._start()
        if last and last.choice and acts.asks_about_offer(self._text):
            answer = replies.about(view(last, self._person), self._text, self._catalogue)
            return Reply(intent="question", text=answer)
        if last and self._same_shop and (reply := await self._go_back(last)):
            return reply
        if acts.REPEAT.search(self._text) and self._options:
            return await self._start()
        feedback = await as_feedback(self._words, last, self._person, services) if last else None
        if last and self._same_shop and (reply := await self._follow_up(last, feedback)):
            return reply
        if feedback:
            return Reply(intent="feedback", learned=await self._learn(feedback))
        reply = await self._start()
        if reply.intent == "statement" and reply.learned and last and await self._is_outdated(last):
            record = self._turn(last.occasion.request, last.constraints or Constraints())
            record = replace(record, at_once=True, follows=last.id)
            return replace(reply, turn=await self._runner.request(self._person.user, record, 1))
        return reply

    async def _answers(self, last: TurnRecord) -> bool:
        """A message that ignores the question still answers it, if it adds to the same search."""
        if await is_answer(self._text, last, self._person, self._services):
            return True
        if not self._same_shop or last.asked[-1].confirms:
            return False
        heard = await self._hear(last)
        return heard.adds or (heard.wants_another and not heard.moves_on)

    async def _go_back(self, last: TurnRecord) -> Reply | None:
        """An earlier offer again, with the search as it stood then."""
        user = self._person.user
        earlier = await follow.earlier_offer(self._text, last, user, self._services)
        if not earlier or not (option := earlier.occasion.option(earlier.choice)):
            return None
        if (heard := await self._hear(last)).adds and heard.found.constraints.narrows:
            # "The first one was too big" only adds to the search.
            return None
        learned = await self._learn_in_passing(heard)
        then = earlier.constraints or Constraints()
        constraints = replace(then, conditions=(*then.conditions, _wish_for(option)))
        record = replace(self._turn(earlier.occasion.request, constraints), at_once=True)
        turn = await self._runner.request(user, replace(record, follows=last.id), 1)
        return Reply(intent="request", turn=turn, learned=learned)

    async def _follow_up(self, last: TurnRecord, feedback: Evidence | None) -> Reply | None:
        """A new offer at once, if the message carries on the last search."""
        heard, services = await self._hear(last), self._services
        leans = heard.objects or feedback or acts.RELATIVE.search(self._text)
        if heard.accepts or acts.REPEAT.search(self._text) or (self._is_closed(last) and not leans):
            return None
        moves_on = heard.moves_on and heard.asks
        if not (heard.objects or heard.adds or moves_on):
            return None
        found = heard.found
        if feedback and (found.constraints.names_item or not (heard.adds and heard.asks)):
            learned: Learned | None = await self._learn(feedback)
            found = self._with_pointer(found, feedback)
        else:
            feedback, learned = None, await self._learn_in_passing(heard)
        # "No, in blue" turns down the colour, and "another, in blue" the thing.
        refused = heard.wants_another or (heard.objects and not heard.adds)
        offered = last.occasion.option(last.choice)
        constraints = follow.added(
            heard.earlier, found, self._catalogue, services.foods, offered, refused=refused
        )
        record = self._turn(
            self._text if moves_on else last.occasion.request,
            constraints,
            one_off=heard.reading.one_off,
        )
        if not moves_on or heard.objects:
            record = replace(record, at_once=True, follows=last.id)
        turn = await self._runner.request(self._person.user, record, 1)
        return Reply(intent="feedback" if feedback else "request", turn=turn, learned=learned)

    async def _start(self) -> Reply:
        """A new search, something to write, or else a statement."""
        services, user = self._services, self._person.user
        heard = await self._hear(None) if self._options else None
        if not (heard.asks if heard else (await self._read()).request):
            return Reply(intent="statement", learned=await self._learn(self._words))
        has_kinds = len(Index.of(self._catalogue).kinds) > 1
        if heard and has_kinds and heard.only_tells:
            return Reply(intent="statement", learned=await self._learn(self._words))
        if heard and (heard.found.is_search or not has_kinds):
            learned = await self._learn_in_passing(heard)
            record = self._turn(self._text, heard.found.constraints, one_off=heard.reading.one_off)
            turn = await self._runner.request(user, record, 1)
            return Reply(intent="request", turn=turn, learned=learned)
        if await services.writer_for(self._person):
            occasion = Occasion(request=self._text, options=())
            record = arguments.turn(services, self._words.id, occasion)
            record = replace(record, conversation=self._conversation)
            return Reply(intent="request", turn=await self._runner.request(user, record, 1))
        return Reply(intent="request", learned=await self._learn(self._words))

    async def _read(self) -> Reading:
        reader = self._services.reader_for(self._person.user, self._person)
        return await read(self._text, reader, self._services)

    async def _hear(self, last: TurnRecord | None) -> Heard:
        reading, services = await self._read(), self._services
        earlier, offered = (last.constraints, last.choice) if last else (None, None)
        ranges = [c.attribute for c in earlier.conditions if c.is_range] if earlier else []
        expected = last.asked[-1].question.attribute if last and last.status == "asking" else None
        found = await interpret(
            reading,
            self._catalogue,
            services,
            earlier=earlier,
            offered=offered,
            expected=expected or next(reversed(ranges), ""),
        )
        found = await follow.with_repeat(found, self._catalogue, self._person, services)
        return Heard(
            reading, found, self._catalogue, services.foods, earlier or Constraints(), offered
        )

    async def _learn(self, event: Evidence) -> Learned:
        return await self._runner.learn(self._person.user, event)

    async def _learn_in_passing(self, heard: Heard) -> Learned | None:
        return await learn.learn_in_passing(
            self._person, self._words, heard.reading, self._services
        )

    def _turn(self, request: str, constraints: Constraints, *, one_off: bool = False) -> TurnRecord:
        occasion = Occasion(request=request, options=self._catalogue)
        record = arguments.turn(self._services, arguments.new_id(None), occasion)
        record = replace(
            record, conversation=self._conversation, at_once=self._was_answered(record)
        )
        return with_constraints(record, constraints, one_off=one_off)

    def _with_pointer(self, found: Interpretation, feedback: Evidence) -> Interpretation:
        """Read "no, the second one" as a wish for whatever the feedback was found to want."""
        stored = self._person.memory.evidence.get(feedback.id)
        if not stored or not stored.wanted or not stored.best:
            return found
        wanted = (_wish_for(stored.best),)
        return replace(found, constraints=replace(found.constraints, conditions=wanted))

    async def _is_outdated(self, last: TurnRecord) -> bool:
        """Whether what they have just said speaks against an offer that is still open."""
        if not (self._same_shop and last.choice in self._catalogue.places) or self._is_closed(last):
            return False
        person = await self._services.people.load(self._person.user)
        record = replace(last, occasion=replace(last.occasion, options=self._catalogue))
        now = conclude(await assess(record, person, self._services))
        told = self._words.id in (*now.because, *now.unchecked)
        return told and (now.choice != last.choice or self._words.id in now.unchecked)

    def _is_closed(self, last: TurnRecord) -> bool:
        """Whether they have taken the offer, or left it for a long time."""
        own = self._person.memory.by_turn.get(last.id, ())
        accepted = any(evidence.accepted and not evidence.confirms for evidence in own)
        return accepted or self._services.clock() - last.at > IDLE_SECONDS

    def _was_answered(self, record: TurnRecord) -> bool:
        """Whether they have lately answered a question on this request, with no miss since."""
        telling = self._person.memory.answers_and_misses.get(stems(record.occasion.request))
        last = telling[-1] if telling else None
        return last is not None and last.source == "answer" and record.at - last.at < ANSWERS_LAST


def _forgets_options(reading: Reading) -> bool:
    """Whether "forget" is about the search: "forget the red ones", "white marks, so forget it"."""
    rules_out = any(not (claim.lasting or claim.stance.positive) for claim in reading.claims)
    return rules_out or acts.drops_options(reading.text)


def _wish_for(option: Option) -> Condition:
    return Condition(said=option.label, terms=(Term("item", option.label),))
