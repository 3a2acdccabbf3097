"""Hold a reply back until it has been checked, and send it back to the model if it fails."""

from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langgraph.constants import TAG_NOSTREAM

from penchant.language import prompts
from penchant.middleware.briefs import as_messages
from penchant.pipeline.revise import Revision

AGAIN = "Write your last reply again, and give only the reply. It fails these criteria, as data: "


class ModelCall:
    """One model call of the host's. With no `revision`, its first response is its last."""

    def __init__(self, request: ModelRequest[Any], revision: Revision | None) -> None:
        if revision:
            request = request.override(model=_silenced(request.model))
        self._first, self._revision = request, revision
        self._responses: list[ModelResponse[Any]] = []
        self._detour: list[str] = []
        self.request: ModelRequest[Any] | None = request
        """What to ask the model next, if anything."""

    @property
    def response(self) -> ModelResponse[Any]:
        return self._responses[self._best]

    @property
    def detour(self) -> list[str]:
        """The drafts, and their faults, that the model had seen when it gave `response`."""
        return self._detour[: 2 * self._best]

    @property
    def _best(self) -> int:
        revision = self._revision
        return revision.drafts.index(revision.best) if revision and revision.drafts else 0

    async def take(self, response: ModelResponse[Any]) -> None:
        self._responses.append(response)
        self.request, reply, revision = None, response.result[-1], self._revision
        prose = isinstance(reply, AIMessage) and not reply.tool_calls and reply.text.strip()
        if not revision or not prose or response.structured_response is not None:
            return
        await revision.add(str(reply.text))
        if revision.goes_back:
            faults = prompts.data(faults=revision.drafts[-1].faults)
            self._detour += [str(reply.text), AGAIN + faults]
            messages = [*self._first.messages, *as_messages(self._detour)]
            self.request = self._first.override(messages=messages)


def _silenced(model: Any) -> Any:
    """The model, with its tokens kept out of the host's stream."""
    if not isinstance(model, BaseChatModel):
        return model.with_config(tags=[TAG_NOSTREAM])
    # Binding tools would drop a config.
    return model.model_copy(update={"tags": [*(model.tags or ()), TAG_NOSTREAM]})
