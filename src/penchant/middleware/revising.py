"""Hold a reply back until it has been checked, and send it back to the model if it fails."""

from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.constants import TAG_NOSTREAM

from penchant.language import prompts
from penchant.pipeline.revise import Revision

AGAIN = "Write your last reply again, and give only the reply. It fails these criteria, as data: "


class ModelCall:
    """One model call of the host's. With no `revision`, its first response is its last."""

    def __init__(self, request: ModelRequest[Any], revision: Revision | None) -> None:
        if revision:
            tags = [*(request.model.tags or ()), TAG_NOSTREAM]
            request = request.override(model=request.model.model_copy(update={"tags": tags}))
        self._first, self._revision = request, revision
        self._responses: list[ModelResponse[Any]] = []
        self.request: ModelRequest[Any] | None = request
        """What to ask the model next, if anything."""

    @property
    def response(self) -> ModelResponse[Any]:
        revision = self._revision
        return self._responses[
            revision.drafts.index(revision.best) if revision and revision.drafts else 0
        ]

    async def take(self, response: ModelResponse[Any]) -> None:
        self._responses.append(response)
        self.request, reply, revision = None, response.result[-1], self._revision
        prose = isinstance(reply, AIMessage) and not reply.tool_calls and reply.text.strip()
        if not revision or not prose or response.structured_response is not None:
            return
        await revision.add(str(reply.text))
        if revision.goes_back:
            again = HumanMessage(AGAIN + prompts.data(faults=revision.drafts[-1].faults))
            self.request = self._first.override(
                messages=[*self._first.messages, AIMessage(reply.text), again]
            )
