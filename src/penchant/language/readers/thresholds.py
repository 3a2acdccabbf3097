"""The chances at which the local reader acts on its network's outputs."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """Any decision that is not here is made at even odds."""

    lasting_word: float = 0.3
    """A word is part of a lasting preference. To miss one is worse than to store a stray one."""
    word_in_view: float = 0.2
    """A word that names something in view is part of a span. Few are said for nothing."""
    limit: float = 0.5
    """What they are against is a hard limit."""
    need: float = 0.6
    """What they are for is a requirement."""
    quoted_limit: float = 0.98
    """A limit is in someone else's words. To drop their own is the worse mistake."""
    lift: float = 0.8
    """A hard limit has ended."""
    taste: float = 0.8
    """A text with no span holds a taste, and is kept whole."""
    clause: float = 0.55
    """On average over its words, a clause is a fact, an instruction or a retraction."""
    clause_goes_on: float = 0.15
    """A word in the middle of a clause is part of it."""
    forget: float = 0.8
    """A clause names what they want forgotten."""
    erases: float = 0.9
    """A message asks to have one thing forgotten, which cannot be undone."""
    erases_unmarked: float = 0.98
    """The same, though no clause of the message was marked as such a wish."""
    replaces: float = 0.5
    """A later claim takes the place of an earlier one."""
    in_part: float = 0.1
    """It takes the place of only a part, so the earlier stays. To lose the rest is worse."""
    surely_replaces: float = 0.9
    """A message ends a diet, or ends anything though the reader found no claim in it."""
    turned_down: float = 0.85
    """A search speaks against a value or a bound that it names, though no "not" governs it."""
    asked_for: float = 0.9
    """A search asks for a value, though a "not" seems to govern it."""
    bare_no: float = 0.98
    """A sentence with no span objects. Praise is often put in the negative."""
    overruling: float = 0.9
    """An exception, or a wish for none of the options, in words that also sound otherwise."""


THRESHOLDS = Thresholds()
