"""Read the request, and gather what bears on it."""

from penchant.domain.evidence import Evidence
from penchant.errors import InvalidInputError
from penchant.nodes.state import State
from penchant.pipeline import learn
from penchant.pipeline.assess import assess, constrained, read_request
from penchant.pipeline.recall import recall
from penchant.pipeline.services import Services


async def retrieve(state: State, services: Services) -> State:
    user, record = state["user"], state["record"]
    person = await services.people.load(user)
    if not record.occasion.options and not await services.writer_for(person):
        raise InvalidInputError(
            "A request needs options to choose among, or a chat model to write with. "
            "Pass options=[...] here, or model=... to Penchant."
        )
    if record.constraints is None:
        words = Evidence(
            id=f"{record.id}/request",
            at=record.at,
            source="request",
            text=record.occasion.request,
            turn_id=record.id,
        )
        async with learn.keeping(user, person, words, services):
            reading = await read_request(
                record.occasion, services.reader_for(user, person), services
            )
            await learn.learn_in_passing(person, words, reading, services)
        record = await constrained(record, reading, person, services)
    found = State(record=record, person=person)
    if record.occasion.options:
        return found | State(assessment=await assess(record, person, services))
    return found | State(recalled=await recall(person, record.occasion, services))
