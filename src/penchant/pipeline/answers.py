"""Take the answer to a turn's question: it is evidence, and it may add to the constraints."""

from dataclasses import replace
from itertools import islice

from anyio import to_thread

from penchant.domain.checks import MAX_LIST
from penchant.domain.constraints import FIRM, GUESS, Condition, Constraints
from penchant.domain.evidence import Occasion
from penchant.domain.preferences import Learned
from penchant.domain.turns import TurnRecord
from penchant.domain.words import stems
from penchant.language.requests.index import Index
from penchant.language.requests.message import Message
from penchant.pipeline import follow, learn
from penchant.pipeline.interpret import Interpretation, interpret
from penchant.pipeline.read import read, understand
from penchant.pipeline.services import Services
from penchant.stores.people import Person

HINT_IN_CHAT = 0.15
"""A message may be about anything, so it takes a clear hint to count as the answer."""


async def take_answer(
    user: str, record: TurnRecord, text: str, services: Services
) -> tuple[TurnRecord, Learned]:
    asked, event = record.asked[-1], learn.answer_event(record, text, services.clock())
    person, found = await services.people.load(user), None
    if record.occasion.options and not asked.confirms:
        event = replace(event, occasion=await to_thread.run_sync(_with_named, record, text))
        async with learn.keeping(user, person, event, services):
            found = await constraints_in_answer(record, text, person, services)
    on_topic = not found or not _is_off_topic(found, record)
    learned = await learn.learn(user, event, asked, services, off_topic=not on_topic)
    if found:
        earlier, catalogue = record.constraints or Constraints(), record.occasion.catalogue
        record = replace(
            record, constraints=follow.added(earlier, found, catalogue, services.foods)
        )
    return record, learned


def _with_named(record: TurnRecord, text: str) -> Occasion:
    """The options in the running, and any other that the answer names."""
    index = Index.of(record.occasion.catalogue)
    names = (name for match in index.matcher.find(text) for name in match.names)
    places = islice((place for name in names for place in index.labels.get(name, ())), MAX_LIST)
    named = (index.catalogue[place].id for place in places)
    return record.occasion.narrowed({*record.asked[-1].option_ids, *named})


async def constraints_in_answer(
    record: TurnRecord, text: str, person: Person, services: Services
) -> Interpretation:
    """What an answer asks of this search. How they rank the values is left to the beliefs."""
    asked, reader = record.asked[-1], services.reader_for(person.user, person)
    reading = await read(text, reader, services, record.asked_about, asked)
    attribute = asked.question.attribute or ""
    found = await interpret(
        reading, record.occasion.catalogue, services, earlier=record.constraints, expected=attribute
    )
    listed = {word for value in asked.listed for word in stems(value.name)}
    own = [c for c in found.constraints.conditions if _is_about(c, attribute, listed)]
    ranks_values = sum(condition.wanted for condition in own) > 1 or len(reading.claims) > 1
    brief = Message(text).is_brief

    def binds(condition: Condition) -> bool:
        if condition not in own:
            doubted = not brief and condition.wanted and _may_be_stray(condition)
            return condition.sure >= (GUESS if brief else FIRM) and not doubted
        # The beliefs weigh hints, and weigh even a plain dislike if "none" is a choice.
        plain = brief and condition.sure >= (GUESS if condition.wanted else FIRM)
        return plain and not (record.occasion.allow_none or (condition.wanted and ranks_values))

    conditions = tuple(filter(binds, found.constraints.conditions))
    return replace(found, constraints=replace(found.constraints, conditions=conditions, wishes=()))


def _may_be_stray(condition: Condition) -> bool:
    """A story has stray words and numbers in it, as in "even one flight of stairs"."""
    loose_number = condition.is_range and (
        not condition.attribute or condition.low == condition.high
    )
    return condition.field == "word" or loose_number


def _is_about(condition: Condition, attribute: str, listed: set[str]) -> bool:
    """Whether it speaks of the values that the question listed, or of another like them."""
    shared = not listed.isdisjoint(stems(condition.said)) and not condition.attribute
    return not condition.is_range and (condition.attribute == attribute or shared)


def _is_off_topic(found: Interpretation, record: TurnRecord) -> bool:
    """Whether the words ask for something, and say nothing on what the question was about."""
    if record.constraints and follow.rules_out_more(record.constraints, found):
        return True
    attribute, constraints = record.asked[-1].question.attribute, found.constraints
    firm = [c for c in constraints.conditions if c.sure >= FIRM and c.field != "kind"]
    firm = firm if Message(found.text).is_brief else [c for c in firm if not _may_be_stray(c)]
    names_option = any(c.field in ("item", "word") and c.wanted for c in firm)
    on_topic = any(c.attribute == attribute and c.terms for c in constraints.conditions)
    asks = firm or constraints.order or found.dropped - {attribute}
    return bool(asks) and not (names_option or on_topic)


async def is_answer(text: str, last: TurnRecord, person: Person, services: Services) -> bool:
    """Whether the text speaks to the open question of `last`.

    Only the options in the running count, as a message that names another may be a new matter.
    """
    asked, reader = last.asked[-1], services.reader_for(person.user, person)
    event = learn.answer_event(last, text, 0)
    meaning = await understand(event, asked, reader, services, hint_chance=HINT_IN_CHAT)
    known = {*asked.listed, *last.asked_about.traits}
    hints = sum(claim.sure for claim in meaning.claims if claim.is_guess) > 0.5
    values = {c.value for c in meaning.claims if c.value in known and (hints or not c.is_guess)}
    if new := {c.value for c in meaning.claims if c.value and c.lasting} - values:
        vectors = await services.embedder.embed(value.name for value in (*new, *asked.listed))
        listed = [vectors[value.name] for value in asked.listed]
        least = services.embedder.cutoffs.answering_value_in_chat
        values |= {v for v in new if max(vectors[v.name] @ one for one in listed) > least}
    decided = meaning.wanted or meaning.wanted_none or meaning.accepted is not None
    if not (values or decided or meaning.indifferent):
        return False
    # "Can I have the bus?" answers; "Find me a hotel" moves on.
    on_topic = meaning.wanted in asked.option_ids or bool(values & set(asked.listed))
    return on_topic or not (await reader.read(text)).request
