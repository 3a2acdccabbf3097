"""Wait for the person. Nothing else happens here, as this node runs again on resume."""

from langgraph.types import interrupt

from penchant.nodes.state import State


async def clarify(state: State) -> State:
    return {"answer": interrupt(state["question"])}
