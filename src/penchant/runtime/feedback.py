"""Turn a caller's feedback into evidence, or refuse it before anything is stored."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from penchant.domain.checks import MAX_EDIT, MAX_TEXT
from penchant.domain.evidence import Evidence, Occasion, Source
from penchant.domain.options import Option
from penchant.domain.turns import TurnRecord
from penchant.errors import ConflictError, InvalidInputError, NotFoundError
from penchant.runtime.arguments import carried_out, sentences, words

Stars = float | Sequence[float]
"""The highest rating of a scale that starts at 1, or the lowest and the highest."""
FIVE_STARS = 5


class OffScaleError(InvalidInputError):
    """A rating is a number, but not one of its scale."""


def feedback_on(
    evidence_id: str,
    now: float,
    record: TurnRecord,
    text: str | None,
    *,
    accepted: bool | None = None,
    preferred: Option | str | None = None,
    edited: str | None = None,
    plan: Iterable[str] | None = None,
    rating: float | None = None,
    scale: Stars = FIVE_STARS,
) -> Evidence:
    if record.status == "asking":
        raise ConflictError("This turn is still waiting for an answer. Call answer() first.")
    forms: dict[Source, object] = {
        "words": text,
        "pick": preferred,
        "rating": rating,
        "thumb": accepted,
        "edit": edited,
        "plan": plan,
    }
    source = next((name for name, given in forms.items() if given is not None), None)
    if source is None:
        raise InvalidInputError(
            "The feedback is empty. Pass text, accepted, preferred, rating, edited or plan."
        )
    if rating is not None and (accepted, preferred) != (None, None):
        raise InvalidInputError("Pass a rating without accepted or preferred.")
    if (edited is not None and source != "edit") or (plan is not None and source != "plan"):
        raise InvalidInputError("Pass an edit in a call of its own.")
    if accepted is not None and not isinstance(accepted, bool):
        raise InvalidInputError("accepted must be True or False.")
    shown, wanted = record.occasion, None
    share = None if rating is None else share_of(rating, scale)
    if share is not None and not shown.option(record.choice):
        # With no option to weigh, stars are a thumb.
        accepted = share > 0.5 if share != 0.5 else None
    if preferred is not None:
        wanted = preferred.id if isinstance(preferred, Option) else preferred
        if isinstance(preferred, Option) and not shown.option(wanted):
            shown = replace(shown, options=(*shown.options, preferred.with_roles(shown.roles)))
        if not shown.option(wanted):
            raise NotFoundError(
                f"This turn has no option with the id {str(wanted)[:80]!r}. For an option outside "
                "its shortlist, pass the Option itself."
            )
        accepted = wanted == record.choice
    said, longest = (text, MAX_TEXT) if edited is None else (edited, MAX_EDIT)
    if plan is not None:
        said = "\n".join(sentences(plan.splitlines() if isinstance(plan, str) else plan, "step"))
    if source in ("edit", "plan") and record.text is not None:
        # It is about what was written, whatever options that named.
        shown = replace(shown, options=())
    return Evidence(
        id=evidence_id,
        at=now,
        source=source,
        text=None if said is None else words(said, "feedback", longest),
        turn_id=record.id,
        occasion=shown,
        offered=record.choice,
        accepted=accepted,
        wanted=None if accepted else wanted,
        rating=share,
    )


def share_of(rating: float | None, scale: Stars) -> float:
    """A rating from 0 to 1.

    >>> share_of(4, 5), share_of(8, (0, 10))
    (0.75, 0.8)
    """
    given: tuple[Any, ...] = (rating, *scale) if isinstance(scale, Sequence) else (rating, 1, scale)
    real = all(isinstance(number, Real) and not isinstance(number, bool) for number in given)
    numbers = real and all(abs(number) < 2**63 for number in given)
    if not numbers or len(given) != 3 or not given[1] < given[2]:
        raise InvalidInputError(
            "A rating is a number, and its scale is the highest rating or (lowest, highest)."
        )
    stars, lowest, highest = given
    if not lowest <= stars <= highest:
        raise OffScaleError(
            f"The rating {stars:g} is outside its scale, {lowest:g} to {highest:g}. Give the scale."
        )
    return float((stars - lowest) / (highest - lowest))


def own_pick(
    evidence_id: str, now: float, shown: Occasion, chosen: Option | str | None
) -> Evidence:
    """A choice that the person made themselves."""
    turn = carried_out(evidence_id, now, shown, chosen, None)
    if turn.choice is None and not shown.allow_none:
        raise InvalidInputError("chosen is None. If they could choose nothing, pass allow_none.")
    return Evidence(
        id=evidence_id,
        at=now,
        source="pick",
        turn_id=evidence_id,
        occasion=turn.occasion,
        wanted=turn.choice,
        wanted_none=turn.choice is None,
    )
