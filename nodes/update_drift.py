"""Read an answer, feedback or a statement into evidence, and report what it changed."""

from penchant.errors import ExpiredError
from penchant.nodes.state import State
from penchant.pipeline.answers import take_answer
from penchant.pipeline.learn import learn
from penchant.pipeline.services import Services


async def update_drift(state: State, services: Services) -> State:
    user = state["user"]
    if "answer" not in state:
        return {"lesson": await learn(user, state["event"], None, services)}
    record = await services.ledger.turn(user, state["turn_id"])
    if record is None or not record.asked:
        raise ExpiredError("This question has been forgotten. Make the request again.")
    record, learned = await take_answer(user, record, state["answer"], services)
    return {"lesson": learned, "record": record}
