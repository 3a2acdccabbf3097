"""Put a tool's results in order for the person, and answer the model's own questions."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from langchain_core.messages import ToolMessage

from penchant.beliefs.statements import Limit
from penchant.domain.catalogue import Catalogue
from penchant.domain.evidence import Occasion
from penchant.domain.options import Option
from penchant.domain.turns import Asked, TurnRecord
from penchant.language import prompts
from penchant.language.assistant import distinct
from penchant.limits.policy import Safety
from penchant.middleware.questions import ask_preference, carry_through
from penchant.middleware.run import Run
from penchant.pipeline.assess import Assessment, assess_request
from penchant.pipeline.decide import KNOWN_ABOVE, conclude, confirmation, decide, is_known
from penchant.pipeline.rank import rank
from penchant.runtime import arguments
from penchant.runtime.engine import Engine

OptionsFrom = Mapping[str, Callable[[Any], Iterable[Option | str]]]

LISTED = 10
WAIT_FOR_WORDS = 2.0


def options_in(message: ToolMessage, options_from: OptionsFrom) -> tuple[Option, ...]:
    if (convert := options_from.get(message.name or "")) is None:
        return ()
    result = message.artifact
    if result is None:
        result = message.text
        with suppress(ValueError):
            result = json.loads(result) if result else []
    options = (one if isinstance(one, Option) else Option(one) for one in convert(result))
    unique = {option.id: option for option in options}
    return Catalogue(unique.values()) if unique else ()


async def weigh(
    engine: Engine,
    user: str,
    run: Run,
    message: ToolMessage,
    options_from: OptionsFrom,
    budget: int,
    unstored: Sequence[Limit],
) -> list[ToolMessage]:
    """Add to `run` what there is to say of a tool's result. Returns any message to replace."""
    asking = message.name == ask_preference.name
    if asking:
        options = tuple(map(Option, distinct(message.artifact["choices"])))
    else:
        options = options_in(message, options_from)
    if not options:
        return []
    turn = TurnRecord(
        id=arguments.new_id(run["id"], user, message.tool_call_id),
        at=engine.services.clock(),
        occasion=Occasion(request=run["request"], options=options),
        status="asking",
        conversation=run["id"],
        expires=run.get("expires"),
    )
    question_for = partial(_models_question, message.artifact["question"]) if asking else _question
    if await forgotten(engine, user, run):
        async with engine.user_lock(user, wait=WAIT_FOR_WORDS):
            person = await engine.services.people.load(user)
            assessment = await assess_request(turn, person, engine.services, unstored)
        done = conclude(assessment)
    else:
        done, assessment = await carry_through(
            engine, user, turn, run["answers"], question_for, budget=budget, wait=WAIT_FOR_WORDS
        )
    run["cited"] += done.because
    if not asking:
        run["notes"][message.tool_call_id] = await _ranking(engine, user, assessment)
    elif done.asked:
        # Their answer belongs to the conversation; what was remembered does not.
        said = prompts.data(they_answered=run["answers"][done.asked[-1].question.id][1])
        return [message.model_copy(update={"content": said})]
    else:
        known = done.choice if done.confidence > KNOWN_ABOVE else None
        run["notes"][message.tool_call_id] = (
            f"No need to ask: {prompts.data(go_with=known)}" if known else "Use your judgement."
        )
    return []


def _question(assessment: Assessment) -> Asked | None:
    return decide(assessment).asked


def _models_question(text: str, assessment: Assessment) -> Asked | None:
    """The model's own question in its own words, unless memory answers it."""
    if asked := confirmation(assessment):
        return asked
    asked = None if is_known(assessment) else _question(assessment)
    return asked and replace(asked, question=replace(asked.question, text=text))


async def forgotten(engine: Engine, user: str, run: Run) -> bool:
    """Whether the run's words must not be stored, as when the person was erased since it began."""
    return run["person"] is None or run["person"] != await engine.services.ledger.key(user)


async def _ranking(engine: Engine, user: str, assessment: Assessment) -> str:
    async with engine.user_lock(user, wait=0):
        best = await rank(assessment, engine.services, LISTED)
    removed = np.flatnonzero(assessment.screening.worst >= Safety.LIKELY).tolist()
    ruled_out = [assessment.index.catalogue[place] for place in removed]
    fields = prompts.data(
        best_first=_names(one.option for one in best),
        may_break_a_hard_limit=_names(one.option for one in best if one.unchecked),
        miss_part_of_the_request=_names(one.option for one in best if one.unmet),
        never_offer=_names(ruled_out[: 5 * LISTED]),
        more_never_offer=max(len(ruled_out) - 5 * LISTED, 0),
    )
    return f"These results for this person, as data: {fields}"


def _names(options: Iterable[Option]) -> list[str]:
    full = (one.label if one.id == one.label else f"{one.label} ({one.id})" for one in options)
    return [prompts.clipped(name, 120) for name in full]
