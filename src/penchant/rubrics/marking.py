"""Mark a text against a rubric: locally where it can, and the rest in one call to a chat model."""

import logging
from collections.abc import Mapping
from statistics import fmean

from anyio import to_thread

from penchant.domain.turns import Mark, Verdict
from penchant.errors import ModelError
from penchant.rubrics.comments import rule_of
from penchant.rubrics.critic import Critic
from penchant.rubrics.parsing import parse
from penchant.rubrics.prose import Prose

Criteria = Mapping[str, float]
"""The confidence in each, by its text. It is the weight of the criterion in a score."""

log = logging.getLogger("penchant")


def counted(text: str, criteria: Criteria, critic: Critic | None) -> Verdict:
    """The verdict with no call to a model. Marks that it gave earlier still count."""
    prose, marks = Prose(text), []
    by_model = critic.marked(text, [*criteria]) if critic else {}
    for criterion in criteria:
        rule = None if criterion in by_model else rule_of(criterion)
        score = rule.mark(prose) if rule else by_model.get(criterion)
        if score is None:
            marks.append(Mark(criterion=criterion))
        else:
            marks.append(
                Mark(criterion=criterion, score=round(score * 1.0, 4), passed=score >= 0.5)
            )
    scores = {mark.criterion: mark.score for mark in marks if mark.score is not None}
    weights = [criteria[criterion] for criterion in scores]
    return Verdict(score=fmean(scores.values(), weights) if scores else 0.0, marks=tuple(marks))


async def marked(text: str, criteria: Criteria, critic: Critic | None) -> Verdict:
    if critic:
        await critic.mark(text, [one for one in criteria if not parse(one)])
    return await to_thread.run_sync(counted, text, criteria, critic)


async def marked_if_possible(text: str, criteria: Criteria, critic: Critic | None) -> Verdict:
    """A draft is not lost for want of its marks: those that are missing show as None."""
    try:
        return await marked(text, criteria, critic)
    except ModelError as error:
        log.warning("A draft could not be marked in full: %s", error)
        return await to_thread.run_sync(counted, text, criteria, critic)
