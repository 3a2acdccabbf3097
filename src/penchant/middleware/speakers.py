"""Which of the host's messages are the person's own words."""

import logging
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.config import get_config

from penchant.domain.words import folded
from penchant.middleware.run import field, user_of

log = logging.getLogger("penchant")


def text_of(message: AnyMessage) -> str:
    """Each block of text is a line of its own."""
    blocks = [message.content] if isinstance(message.content, str) else message.content
    texts = (
        block if isinstance(block, str) else block.get("text")
        for block in blocks
        if isinstance(block, str) or block.get("type") in ("text", "input_text", "output_text")
    )
    return "\n".join(text for text in texts if isinstance(text, str)).strip()


def spoken(messages: Sequence[AnyMessage]) -> list[HumanMessage]:
    """The messages to the assistant, less the summaries that other middleware writes as such."""
    human = (one for one in messages if isinstance(one, HumanMessage))
    return [one for one in human if "lc_source" not in one.additional_kwargs and text_of(one)]


def own(messages: Sequence[AnyMessage], context: object) -> list[HumanMessage]:
    """Those that the person wrote, and not another speaker or a supervising agent."""
    if _inside_tool():
        return []
    said, given = spoken(messages), field(context, "user_name")
    theirs = {"", "user", "human", folded(user_of(context)), folded(str(given or ""))}
    names = {folded(message.name or "") for message in said}
    agents = {folded(one.name or "") for one in messages if isinstance(one, AIMessage)}
    if len(names) == 1 and not given and names.isdisjoint({*agents, "supervisor"}):
        return said
    if names and names.isdisjoint(theirs) and not given:
        log.warning('No speaker is known to be the person. Pass context={"user_name": ...}.')
    return [message for message in said if folded(message.name or "") in theirs]


def _inside_tool() -> bool:
    """An agent that runs as another agent's tool is briefed by that agent."""
    path = get_config()["configurable"].get("checkpoint_ns", "")
    return any(step.partition(":")[0] == "tools" for step in path.split("|")[:-1])
