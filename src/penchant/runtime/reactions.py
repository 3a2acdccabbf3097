"""Tell whether a chat message is feedback on the last turn."""

from dataclasses import replace

from anyio import to_thread

from penchant.domain.evidence import Evidence
from penchant.domain.turns import TurnRecord
from penchant.pipeline.read import understand
from penchant.pipeline.services import Services
from penchant.rubrics.reactions import comments_on
from penchant.runtime.feedback import feedback_on
from penchant.stores.people import Person


async def as_feedback(
    words: Evidence, last: TurnRecord, person: Person, services: Services
) -> Evidence | None:
    """The words as feedback on `last`, if that is what they are."""
    event = reaction(words, last)
    if not last.occasion.options and await to_thread.run_sync(comments_on, words.quote, last):
        return event
    reader = services.reader_for(person.user, person)
    meaning = await understand(event, None, reader, services, hint_chance=0)
    reading = await reader.read(words.quote, asked=words.asked)
    answers_question = words.asked.endswith("?") and any(claim.lasting for claim in reading.claims)
    if reading.forgets or answers_question or (reading.request and reading.agrees is not False):
        return None
    states_taste = any(claim.lasting for claim in reading.claims)
    if meaning.accepted is None or (states_taste and reading.agrees is None):
        return None
    commented = any(one.source == "words" for one in person.memory.by_turn.get(last.id, ()))
    # A "thanks" after a correction must not take its place.
    return event if not commented or (meaning.wanted is not None and not states_taste) else None


def reaction(words: Evidence, last: TurnRecord) -> Evidence:
    """In a chat, "the second one" counts among what the last question showed, if there was one."""
    event = feedback_on(words.id, words.at, last, words.text)
    listed = last.asked[-1].listed if last.asked else ()
    return replace(event, listed=listed if last.occasion.traits.keys() >= {*listed} else ())
