"""The agent's side of a conversation, in words."""

import re
from collections.abc import Iterator, Sequence

from penchant.domain.catalogue import Catalogue
from penchant.domain.options import Option
from penchant.domain.preferences import Learned, Preference
from penchant.domain.roles import Role, name_words
from penchant.domain.turns import Turn
from penchant.language.matching import words_in
from penchant.language.requests.grading import graded
from penchant.language.requests.index import Column, Index
from penchant.language.requests.lexicon import TOPICS

MOST_DETAILS, MOST_KINDS, MOST_REASONS, MOST_LISTED = 5, 8, 2, 20
WHICH_TO_FORGET = 'I have erased nothing yet. To erase one of these, say "forget" and repeat it:'
ASKS_FOR = {
    r"how much\W*(?:is|are|does|do|for|$)": "price",
    r"\bwhere\b": "place",
    r"\bwhen\b": "date",
}
ASKS_CONTENTS = re.compile(r"\b(?:have|contain|in it|allerg\w+|free)\b", re.IGNORECASE)


def greeting(catalogue: Catalogue | None) -> str:
    return f"Hello! {range_of(catalogue)}" if catalogue else "Hello!"


def known(preferences: Sequence[Preference]) -> str:
    lines = [f"- {one.text}" for one in preferences[:MOST_LISTED]]
    lines += [f"And {left} more."] if (left := len(preferences) - len(lines)) else []
    return "\n".join(["This is what I know:", *lines]) if lines else "I know nothing of you yet."


def to_idle_talk(catalogue: Catalogue | None) -> str:
    return f"I found nothing in that to look for or to remember. {range_of(catalogue)}".strip()


def in_words(
    turn: Turn | None, learned: Learned | None, catalogue: Catalogue | None, *, stuck: bool
) -> str:
    """`stuck` says that they asked for something, and that it led to no turn."""
    if turn:
        return "\n".join(filter(None, [lesson(learned) if learned else "", outcome(turn)]))
    if stuck and not learned:
        return f"I can't help with that one. {range_of(catalogue)}".strip()
    if learned is None or (not learned and learned.source != "statement"):
        return "Noted."
    return lesson(learned)


def lesson(learned: Learned) -> str:
    groups = {"Noted": learned.new, "Confirmed": learned.confirmed, "No longer": learned.replaced}
    lines = [f"{name}: {'; '.join(p.text for p in own)}." for name, own in groups.items() if own]
    lines += ["I have erased that."] if learned.forgotten else []
    if learned.maybe_meant:
        lines += [WHICH_TO_FORGET, *(f"- {one.text}" for one in learned.maybe_meant)]
    return "\n".join(lines) or learned.reason or ""


def outcome(turn: Turn) -> str:
    if turn.question or turn.text:
        return turn.question.text if turn.question else turn.text or ""
    lines = [
        f'I left out {one.option}, as {one.reason}. You told me: "{one.limit}"'
        for one in turn.withheld[:1]
    ]
    offer = turn.choice and ", ".join(turn.details)
    offer = f"{turn.choice} ({offer})" if offer else turn.choice
    if turn.status == "blocked":
        lines.insert(0, "Nothing here passes your hard limits.")
    elif turn.unmet and offer:
        lines.append(f"The nearest I have is {offer}. It does not meet: {'; '.join(turn.unmet)}.")
    elif turn.unmet:
        lines.append(f"I have nothing that meets: {'; '.join(turn.unmet)}.")
    else:
        lines.append(f"I'd go with {offer or 'none of these'}.")
    told = {one.limit for one in turn.withheld[:1]}
    lines += [f"Because: {quote}" for quote in turn.because[:MOST_REASONS] if quote not in told]
    lines += [f"I could not check it against: {quote}" for quote in turn.unchecked]
    return "\n".join(lines)


def details(option: Option, asked_about: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The attributes to show with an offer: its price, then what was asked about, then tastes."""

    def place(attribute: str) -> tuple[bool, bool]:
        return TOPICS["price"].isdisjoint(name_words(attribute)), attribute not in asked_about

    hidden = (Role.TEXT, Role.DISPLAY, Role.CONTENTS)
    shown = (
        name
        for name, value in option.attributes.items()
        if value not in (None, "", []) and option.roles.get(name) not in hidden
        if value is not False or name in asked_about
    )
    return tuple(_detail(option, name) for name in sorted(shown, key=place)[:MOST_DETAILS])


def about(turn: Turn, question: str, catalogue: Catalogue) -> str:
    """The answer to a question about the last offer. It tells only what the listing does."""
    option = turn.choice
    assert option is not None
    if re.search(r"\bwhy\b", question, re.IGNORECASE):
        told = "; ".join(f'"{quote}"' for quote in turn.because)
        return (
            f"Because of this: {told}" if told else "It is as good a fit as any for what you asked."
        )
    asked = [
        name
        for name in _asked_for(question, Index.of(catalogue))
        if option.attributes.get(name) not in (None, "")
    ]
    if asked:
        return f"{option} has {'; '.join(_detail(option, name) for name in dict.fromkeys(asked))}."
    known = [name for name, value in option.attributes.items() if value not in (None, "")]
    listing = "; ".join(
        _detail(option, n) for n in known if option.roles.get(n) is not Role.DISPLAY
    )
    return (
        f"This is all that I know of {option}: {listing.rstrip('.')}."
        if listing
        else f"I know nothing of {option} but its name."
    )


def _asked_for(question: str, index: Index) -> Iterator[str]:
    words = [word.text for word in words_in(question)]
    topics = {topic for cue, topic in ASKS_FOR.items() if re.search(cue, question, re.IGNORECASE)}
    topics |= {topic for word in words if (g := graded([word])) for topic in g.adjective.topics}
    named = {
        term.attribute
        for m in index.matcher.find(question)
        for n in m.names
        for term in index.names[n]
    }

    about_contents = ASKS_CONTENTS.search(question) and not named

    def is_asked(column: Column) -> bool:
        if column.role is Role.CONTENTS and about_contents:
            return True
        return (
            column.attribute in named
            or bool(column.topics & topics)
            or any(map(column.named_by, words))
        )

    return (name for name, column in index.columns.items() if is_asked(column))


def _detail(option: Option, attribute: str) -> str:
    value, name = option.attributes[attribute], " ".join(name_words(attribute))
    if isinstance(value, bool):
        return f"{name}: {'yes' if value else 'no'}"
    if isinstance(value, list):
        return f"{name}: {' / '.join(map(str, value)) or 'none listed'}"
    if isinstance(value, float):
        priced = not TOPICS["price"].isdisjoint(name_words(attribute)) and value % 1
        return f"{name}: {value:.2f}" if priced else f"{name}: {value:.12g}"
    return f"{name}: {value}"


def range_of(catalogue: Catalogue | None) -> str:
    if not catalogue:
        return ""
    kinds = ", ".join(list(Index.of(catalogue).kinds)[:MOST_KINDS])
    return f"I can choose among {len(catalogue)} things{kinds and f': {kinds}'}."
