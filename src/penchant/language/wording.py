"""The words of the agent's questions."""

from collections.abc import Sequence

from penchant.beliefs.asking import Inquiry
from penchant.beliefs.forecast import Forecast
from penchant.beliefs.statements import Said
from penchant.domain.options import Option, spoken
from penchant.domain.turns import Asked, Question


def either(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def ask(question_id: str, inquiry: Inquiry) -> Asked:
    traits = list(inquiry.traits.values())
    attribute, names = traits[0].attribute, either([trait.words for trait in traits])
    sort = next(iter(inquiry.traits)).slot.sort
    if attribute is None:
        text = f"Which would you like: {names}?" if len(traits) > 1 else f"Would you like {names}?"
    elif len(traits) == 1:
        text = f"For {spoken(attribute)}, is {names} all right?"
    elif isinstance(traits[0].given, bool):
        text = f"For {spoken(attribute)}, do you prefer yes or no?"
    elif sort == "direction":
        text = f"Which do you prefer: {names}?"
    else:
        text = f"For {spoken(attribute)}, which do you prefer: {names}? Tell me if any is out."
    question = Question(
        id=question_id,
        text=f"So that I get it right next time: {text[0].lower()}{text[1:]}"
        if inquiry.for_later
        else text,
        attribute=attribute,
        choices=tuple(trait.given for trait in traits),
    )
    option_ids = tuple(option.id for option in inquiry.options)
    return Asked(question=question, listed=tuple(inquiry.traits), option_ids=option_ids)


def reason(inquiry: Inquiry, ahead: Forecast) -> str:
    """Why this question, for a developer who is watching."""
    matter = next(iter(inquiry.traits.values())).attribute or "which option"
    if inquiry.for_later:
        return f"A recent miss is unexplained, and asking about {matter} tells most of it."
    return (
        f"The best choice so far, {ahead.options[0] or 'none'}, is right with chance "
        f"{ahead.chances[0]:.0%}. Asking about {matter} gains most, now and later."
    )


def confirm(question_id: str, option: Option, limit: Said) -> Asked:
    text = f'You told me: "{limit.claim.quote}" Is {option.label} all right for you?'
    return Asked(
        question=Question(id=question_id, text=text, attribute=None, choices=(option.label,)),
        listed=(option.identity,),
        option_ids=(option.id,),
        confirms=limit.claim.subject,
    )
