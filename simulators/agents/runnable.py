"""Any LangChain runnable: a chat model, a chain or a LangGraph agent."""

from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.pregel import Pregel
from langgraph.types import Command

from penchant.simulators.agents.talking import Talk, TalkingAgent


class RunnableAgent(TalkingAgent):
    """Each task is a new conversation. To remember more, it has the person's `user_id`."""

    def __init__(self, runnable: Runnable[Any, Any]) -> None:
        super().__init__()
        self._runnable = runnable
        self._paused: set[str] = set()

    async def reply(self, user: str, talk: Talk) -> str:
        config: RunnableConfig = {"configurable": {"thread_id": talk.id, "user_id": user}}
        if not isinstance(graph := self._runnable, Pregel):
            reply = await graph.ainvoke(list(talk.messages), config)
            return str(getattr(reply, "text", reply))
        given: Any = {"messages": talk.messages[-1:] if graph.checkpointer else talk.messages}
        if talk.id in self._paused:
            self._paused.remove(talk.id)
            given = Command(resume=talk.messages[-1].text)
        result = await graph.ainvoke(given, config, context={"user_id": user})
        for pause in result.get("__interrupt__", ()):
            self._paused.add(talk.id)
            asked = pause.value.get("text") if isinstance(pause.value, dict) else pause.value
            return str(asked).removesuffix("?") + "?"
        return str(result["messages"][-1].text)
