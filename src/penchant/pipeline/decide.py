"""Decide: ask a question, or end the turn with a choice."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from penchant.beliefs.asking import best_inquiry, risky
from penchant.beliefs.combined import Beliefs
from penchant.beliefs.forecast import SHORTLIST
from penchant.domain.catalogue import Catalogue
from penchant.domain.constraints import GUESS, Constraints
from penchant.domain.options import Option
from penchant.domain.roles import Role
from penchant.domain.turns import Asked, TurnRecord, Withheld
from penchant.domain.words import folded
from penchant.language import wording
from penchant.limits.policy import Safety
from penchant.limits.screen import Finding
from penchant.pipeline.assess import Assessment
from penchant.pipeline.filter import NO_OTHER

KNOWN_ABOVE = 0.55
"""The person's words or choices settle a matter if they make one answer this likely."""
MOST_WITHHELD = 3


class Decision(NamedTuple):
    asked: Asked | None
    why: str
    """For a developer who is watching."""


def decide(assessment: Assessment) -> Decision:
    """The question that is worth the interruption, if any is."""
    record, ahead, beliefs = assessment.record, assessment.forecast, assessment.beliefs
    if asked := confirmation(assessment):
        return Decision(asked, "What they asked for may break a hard limit.")
    if ahead is None or beliefs is None:
        return Decision(None, "No option is left.")
    if _settled(assessment):
        return Decision(None, "The request leaves nothing to ask.")
    earlier = (asked.listed for asked in record.asked)
    if (inquiry := best_inquiry(beliefs, ahead, earlier, _closed(assessment))) is None:
        return Decision(None, "No question would be worth the interruption.")
    return Decision(wording.ask(record.next_question_id, inquiry), wording.reason(inquiry, ahead))


def confirmation(assessment: Assessment) -> Asked | None:
    """A question on an option that a limit puts in doubt, if no other fits the request as well."""
    fit, screening = assessment.fit, assessment.screening
    doubtful = fit.in_scope & (screening.worst == Safety.LIKELY)
    if assessment.candidates:
        doubtful &= np.floor(fit.misses) < np.floor(fit.misses[assessment.candidates[0]])
    if not doubtful.any():
        return None
    place = int(np.flatnonzero(doubtful)[fit.tiers[doubtful].argmin()])
    return confirming(assessment, place, screening.findings(place)[0])


def confirming(assessment: Assessment, place: int, finding: Finding) -> Asked | None:
    """The question on one finding, unless this turn has asked it already."""
    record, option = assessment.record, assessment.index.catalogue[place]
    reason = assessment.screening.reason(place, finding)
    asked = wording.confirm(record.next_question_id, option, finding.limit, reason)
    repeated = (
        (a.confirms, a.option_ids) == (asked.confirms, asked.option_ids) for a in record.asked
    )
    return None if any(repeated) else asked


def is_known(assessment: Assessment) -> bool:
    """Whether a question that someone else proposes can be answered from memory."""
    if (ahead := assessment.forecast) is None or not risky(ahead):
        return True
    return ahead.chances[0] > KNOWN_ABOVE and bool(reasons(assessment, ahead.options[0]))


def _settled(assessment: Assessment) -> bool:
    record = assessment.record
    constraints = record.constraints or Constraints()
    ordered = (
        constraints.order and constraints.order.attribute and not constraints.order.after_tastes
    )
    alone = len(assessment.candidates) == 1 and (
        constraints.narrows or not record.occasion.allow_none
    )
    nearest = assessment.fit.misses[assessment.candidates[0]] > 0
    return bool(record.at_once or ordered or alone or nearest or constraints.names_item)


def _closed(assessment: Assessment) -> set[str]:
    """The attributes that are no matter of taste, and those that the request has settled."""
    columns, constraints = assessment.index.columns, assessment.record.constraints or Constraints()
    settled = {c.attribute for c in constraints.conditions if c.wanted and c.sure >= GUESS}
    return {
        folded(name)
        for name, column in columns.items()
        if name in settled or column.role is Role.CONTENTS
    }


def conclude(assessment: Assessment) -> TurnRecord:
    """The finished turn: the choice, why it was made, and all that stands against it."""
    record, ahead, screening = assessment.record, assessment.forecast, assessment.screening
    choice, unmet = ahead.options[0] if ahead else None, tuple[str, ...]()
    confidence = round(float(ahead.chances[0]), 3) if ahead else 1.0
    if assessment.candidates:
        place = assessment.index.catalogue.places[choice.id] if choice else assessment.candidates[0]
        unmet = assessment.fit.unmet(place)
        if record.occasion.allow_none and assessment.fit.misses[place]:
            choice, confidence = None, 1.0
    elif not assessment.fit.in_scope.any():
        unmet = (NO_OTHER,)
    withheld = [(at, screening.findings(at)[0]) for at in assessment.withheld[:SHORTLIST]]
    warnings = screening.findings(place) if choice else []
    unchecked = [finding.limit.evidence.id for finding in warnings]
    cited = [*reasons(assessment, choice), *(found.limit.evidence.id for _, found in withheld)]
    tiers = assessment.fit.tiers
    missed = [
        Withheld(
            option=assessment.index.catalogue[at].label,
            limit=finding.limit.evidence.id,
            reason=screening.reason(at, finding),
        )
        for at, finding in withheld[:MOST_WITHHELD]
        if not assessment.candidates or tiers[at] < tiers[assessment.candidates[0]]
    ]
    done = replace(
        record,
        status="blocked" if withheld and not assessment.candidates else "done",
        choice=choice.id if choice else None,
        confidence=confidence,
        # A limit that the choice may break is no reason for it.
        because=tuple(one for one in dict.fromkeys(cited) if one not in unchecked),
        unchecked=(*unchecked, *(one.event.id for one in assessment.person.unread)),
        unmet=(*unmet, *broken_bounds(assessment.beliefs, choice)),
        withheld=tuple(missed),
        material=None,
    )
    return _shortened(with_candidates(done, assessment), assessment)


def reasons(assessment: Assessment, choice: Option | None) -> tuple[str, ...]:
    """The ids of the evidence that made the choice likelier."""
    if (beliefs := assessment.beliefs) is None:
        return ()
    # An answer may have narrowed the candidates, so it counts against those it was asked of.
    answers = [
        answer.id
        for answer in beliefs.answers
        if choice and answer.occasion and not answer.confirms
        if answer.id in beliefs.reasons(choice, answer.occasion.options)
    ]
    return tuple(dict.fromkeys([*answers, *beliefs.reasons(choice, assessment.options)]))


def broken_bounds(beliefs: Beliefs | None, choice: Option | None) -> tuple[str, ...]:
    """The remembered bounds that an option is past, in words."""
    bounds = beliefs.bounds if beliefs and choice else ()
    broken = (bound for bound in bounds if choice and bound.broken_by(choice))
    return tuple(f"{bound.stance.replace('_', ' ')} {bound.subject}" for bound in broken)


def with_candidates(record: TurnRecord, assessment: Assessment) -> TurnRecord:
    """The turn, knowing which of its options were in the running."""
    places = assessment.candidates or assessment.withheld[:SHORTLIST]
    ids = [assessment.index.catalogue[place].id for place in places]
    answer = record.asked and assessment.person.memory.evidence.get(record.asked[-1].question.id)
    if answer and answer.listed:
        # What an answer passed over lost to their taste, and not to the request.
        ids += [option.id for option in record.occasion.narrowed().options]
    ids = list(dict.fromkeys(ids))[:SHORTLIST]
    everything = len(ids) == assessment.index.size
    return replace(
        record, occasion=replace(record.occasion, candidates=() if everything else (*ids,))
    )


def _shortened(record: TurnRecord, assessment: Assessment) -> TurnRecord:
    """A finished turn keeps the best of a long catalogue, in the caller's order."""
    catalogue = assessment.index.catalogue
    if len(catalogue) <= SHORTLIST:
        return record
    best = np.argsort(assessment.fit.tiers, kind="stable")[:SHORTLIST].tolist()
    kept = sorted(
        list(dict.fromkeys([*(catalogue.places[i] for i in record.occasion.candidates), *best]))[
            :SHORTLIST
        ]
    )
    options = Catalogue.unchecked(catalogue[place] for place in kept)
    return replace(record, occasion=replace(record.occasion, options=options))
