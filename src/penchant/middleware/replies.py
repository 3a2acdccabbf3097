"""Record the host's reply as a turn, with the option that it offered, so that it takes feedback."""

import json
from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import AnyMessage

from penchant.domain.checks import MAX_MATERIAL
from penchant.domain.evidence import Occasion
from penchant.domain.options import Option
from penchant.domain.turns import REPLIES
from penchant.language.matching import apart, find_names
from penchant.middleware.results import OptionsFrom, forgotten, options_in
from penchant.middleware.run import Run, last_reply, results_in
from penchant.pipeline import rank
from penchant.runtime import arguments
from penchant.runtime.engine import Engine

SOMEONE_ELSES = "(the words of someone else)"


async def record(
    engine: Engine,
    user: str,
    run: Run,
    messages: Sequence[AnyMessage],
    options_from: OptionsFrom,
    context: str,
) -> None:
    reply = last_reply(messages)
    text = str(reply.text) if reply else ""
    if reply and not text.strip() and reply.tool_calls:
        # A structured response, or a tool that answers for the model.
        text = json.dumps(reply.tool_calls[-1]["args"], ensure_ascii=False)
    searches = (one for one in results_in(messages) if run["notes"].get(one.tool_call_id))
    found = {option.id: option for one in searches for option in options_in(one, options_from)}
    offered = as_offered(list(found.values()), text)
    # "The second one" in their next message means the second that the reply named.
    options = tuple(dict.fromkeys([*offered, *found.values()]))
    request = run["request"] if run.get("own", True) else SOMEONE_ELSES
    turn = arguments.carried_out(
        run["id"],
        engine.services.clock(),
        Occasion(request=request, options=options, context="" if options else context),
        offered[0] if offered else None,
        text[:MAX_MATERIAL].strip() or None,
    )
    async with engine.user_lock(user, wait=0):
        if not await forgotten(engine, user, run):
            await rank.record(
                engine.services,
                user,
                replace(
                    turn, conversation=REPLIES if options else run["id"], expires=run.get("expires")
                ),
            )


async def seen(
    engine: Engine, user: str, messages: Sequence[AnyMessage], options_from: OptionsFrom
) -> list[Option]:
    """The options that tools have found, latest last. The ledger has those that were summarised."""
    last = await engine.services.ledger.last_turn(user, REPLIES)
    found = (option for one in results_in(messages) for option in options_in(one, options_from))
    return [*(last.occasion.options if last else ()), *found]


def as_offered(options: Sequence[Option], reply: str) -> list[Option]:
    """The options that a reply names, in the order in which it names them."""
    by_name = {option.label: option for option in options}
    # An id such as "2" is in any reply.
    by_name |= {one.id: one for one in options if len(one.id) > 2 and not one.id.isdigit()}
    named = (by_name[match.names[0]] for match in apart(find_names(reply, by_name)))
    return list(dict.fromkeys(named))
