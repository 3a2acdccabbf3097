"""Hold a reply back until it has been marked, and send it back to the model if it fails."""

from collections.abc import Sequence
from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.constants import TAG_NOSTREAM

from penchant.domain.drafts import Draft, best, goes_back
from penchant.language import prompts
from penchant.rubrics.critic import Critic
from penchant.rubrics.marking import marked_if_possible

AGAIN = "Write your last reply again, and give only the reply. It fails these criteria, as data: "


class Revision:
    """One model call of the host's. With no `criteria`, its first response is its last."""

    def __init__(
        self, request: ModelRequest[Any], criteria: Sequence[str], critic: Critic | None
    ) -> None:
        if criteria:
            tags = [*(request.model.tags or ()), TAG_NOSTREAM]
            request = request.override(model=request.model.model_copy(update={"tags": tags}))
        self._first, self.criteria, self._critic = request, criteria, critic
        self._drafts: list[Draft] = []
        self._responses: list[ModelResponse[Any]] = []
        self.request: ModelRequest[Any] | None = request
        """What to ask the model next, if anything."""

    @property
    def response(self) -> ModelResponse[Any]:
        return self._responses[self._drafts.index(best(self._drafts)) if self._drafts else 0]

    async def take(self, response: ModelResponse[Any]) -> None:
        self._responses.append(response)
        self.request, reply = None, response.result[-1]
        prose = isinstance(reply, AIMessage) and not reply.tool_calls and reply.text.strip()
        if not self.criteria or not prose or response.structured_response is not None:
            return
        verdict = await marked_if_possible(str(reply.text).strip(), self.criteria, self._critic)
        self._drafts.append(Draft(str(reply.text), verdict, {}))
        if goes_back(self._drafts):
            again = HumanMessage(AGAIN + prompts.data(faults=verdict.failed))
            self.request = self._first.override(
                messages=[*self._first.messages, AIMessage(reply.text), again]
            )
