"""The words of the agent's questions."""

import re
from collections.abc import Sequence

from penchant.beliefs.asking import Inquiry
from penchant.beliefs.forecast import Forecast
from penchant.beliefs.statements import Limit
from penchant.domain.options import Option, Sort, Trait
from penchant.domain.roles import PRICE_WORDS, RATING_WORDS, name_words
from penchant.domain.turns import Asked, Question
from penchant.language.matching import singular
from penchant.language.requests.lexicon import TOPICS

NO_MATTER = {"", "tag", "tags", "has", "with", "labels", "keywords", "attributes", "value"}
"""Names of attributes that would mean nothing in a question."""
NO_NOUN = re.compile(r"\b(?:by|for|in|of|to|dietary)$")
"""As in "directed by", which cannot follow "which"."""
ADJECTIVE = re.compile(r"\w+(?:ed|[ai]ble|proof|less|ic|y|an|doors?)|\w+ (?:free|friendly|\w+ible)")
VERBS = ("is", "serves", "offers", "allows", "accepts", "supports", "takes", "needs", "comes")


def either(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def ask(question_id: str, inquiry: Inquiry) -> Asked:
    traits = list(inquiry.traits.values())
    attribute, text = traits[0].attribute, _text(traits, next(iter(inquiry.traits)).slot.sort)
    question = Question(
        id=question_id,
        text=text,
        attribute=attribute,
        choices=tuple(trait.given for trait in traits),
    )
    option_ids = tuple(option.id for option in inquiry.options)
    return Asked(question=question, listed=tuple(inquiry.traits), option_ids=option_ids)


def reason(inquiry: Inquiry, ahead: Forecast) -> str:
    """Why this question, for a developer who is watching."""
    matter = next(iter(inquiry.traits.values())).attribute or "which option"
    return (
        f"The best choice so far, {ahead.options[0] or 'none'}, is right with chance "
        f"{ahead.chances[0]:.0%}. Asking about {matter} gains most, now and later."
    )


def _text(traits: Sequence[Trait], sort: Sort) -> str:
    """The question as a shop assistant would put it."""
    names = either([trait.words for trait in traits])
    matter = " ".join(name_words(traits[0].attribute or ""))
    if isinstance(traits[0].given, bool):
        wanted = traits[0].given or len(traits) > 1
        return (
            f"Would you like {_feature(matter)}?"
            if wanted
            else f"Could you do without {_feature(matter)}?"
        )
    if sort == "direction":
        return _about_number(matter)
    if len(traits) == 1:
        return f"Would {names} be all right" + (
            "?" if matter in NO_MATTER or NO_NOUN.search(matter) else f" for the {matter}?"
        )
    if matter in NO_MATTER or NO_NOUN.search(matter):
        return (
            f"Do you fancy any of these: {names}?"
            if sort == "member"
            else f"Which would you like: {names}?"
        )
    return f"Which {matter} would you like: {names}?"


def _about_number(matter: str) -> str:
    words = matter.split()
    if not PRICE_WORDS.isdisjoint(words) or singular(words[0]) in TOPICS["price"]:
        return "Do you have a budget in mind?"
    if not RATING_WORDS.isdisjoint(words):
        return f"How good should the {matter} be?"
    if singular(words[-1]) != words[-1]:
        return f"How many {matter.removeprefix('number of ')} would you like?"
    return f"Are you after a low or a high {matter}?"


def _feature(flag: str) -> str:
    """The name of a flag as something to want: "live music", "one that serves alcohol"."""
    first, _, rest = flag.partition(" ")
    if first in ("has", "includes", "with") and rest:
        return rest
    if first in VERBS and rest:
        return f"one that {flag}"
    describes = first in ("on", "in", "good", "suitable", "served") or ADJECTIVE.fullmatch(flag)
    return f"one that is {flag}" if describes else flag


def confirm(question_id: str, option: Option, limit: Limit, reason: str) -> Asked:
    told = f'You told me: "{limit.claim.quote}"'
    if limit.ended_by:
        text = f"{told} I have since heard otherwise. Has it ended, so that {option} is all right?"
    else:
        text = f"I should check {option}, as {reason}. {told} Is it all right for you?"
    return Asked(
        question=Question(id=question_id, text=text, attribute=None, choices=(option.label,)),
        listed=(option.identity,),
        option_ids=(option.id,),
        confirms=limit.claim.subject,
    )
