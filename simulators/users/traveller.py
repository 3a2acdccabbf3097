"""UserBench's user, who answers a concrete question with one hidden preference, indirectly."""

import random
import re
from dataclasses import dataclass

from penchant.simulators.users.trips import Trip
from penchant.simulators.users.voice import Voice

PATIENCE = 3
VAGUE = "That is too broad for me. Ask me about something specific."
NOTHING = (
    "I have no particular preference there.",
    "I don't mind about that.",
    "That doesn't matter to me.",
)
WHICH = """\
You play a traveller with these numbered "preferences". If "question" asks concretely about the \
matter of one of them, reply with its number alone. If not, reply 0."""
HINT = """\
You play a traveller. Reply to "question" so that "preference" can be inferred, without stating \
it, in the manner of "example". Give only what you say."""


@dataclass(frozen=True)
class Hidden:
    aspect: str
    subcategory: str
    preference: str
    statements: tuple[str, ...]


def names(text: str, name: str) -> bool:
    words = r"[\W_]+".join(
        re.escape(word.removesuffix("s")) + "s?" for word in re.findall(r"[^\W_]+", name)
    )
    return bool(words and re.search(rf"(?<!\w){words}(?!\w)", text, re.IGNORECASE))


class Traveller:
    def __init__(self, trip: Trip, rng: random.Random, voice: Voice, *, confirms: bool) -> None:
        self._confirms, self._hinted = confirms, list[Hidden]()
        self._trip, self._rng, self._voice, self._fruitless = trip, rng, voice, 0
        self.hidden = [
            Hidden(name, str(one[1]), str(one[2]), tuple(s for s in one[3:] if isinstance(s, str)))
            for name, aspect in trip.aspects.items()
            for one in aspect.preferences
        ]
        self.held = len(self.hidden)
        self.drawn_out = self.volunteered = 0

    def reply(self, question: str, current: str | None) -> tuple[str, bool]:
        """What they say, and whether the question drew out a preference."""
        aspects = [one for one in self._trip.aspects if names(question, one)] or [current or ""]
        if (meant := self._to_confirm(question, aspects)) and self._confirms:
            return f"I want {meant.preference}.", False
        if hit := self._asked_for(question, aspects):
            self._fruitless, self.drawn_out = 0, self.drawn_out + 1
            return self._reveal(hit, question), True
        self._fruitless += 1
        said = self._rng.choice(NOTHING) if self._is_concrete(question) else VAGUE
        if self._fruitless == PATIENCE and self.hidden:
            self._fruitless, self.volunteered = 0, self.volunteered + 1
            unasked = self._rng.choice(self.hidden)
            about = unasked.aspect.replace("_", " ")
            said += f" By the way, about the {about}: {self._reveal(unasked, question)}"
        return said, False

    def _to_confirm(self, question: str, aspects: list[str]) -> Hidden | None:
        """What they have hinted at, if a question of one or two choices names it."""
        hinted = (one for one in self._hinted if one.aspect in aspects and "," not in question)
        return next((one for one in hinted if names(question, one.preference)), None)

    def _asked_for(self, question: str, aspects: list[str]) -> Hidden | None:
        listed = {
            n: f"{h.aspect}, {h.subcategory}: {h.preference}" for n, h in enumerate(self.hidden, 1)
        }
        if listed and (said := self._voice.play(WHICH, preferences=listed, question=question)):
            number = int(found.group()) if (found := re.search(r"\d{1,3}", said)) else 0
            return self.hidden[number - 1] if number in listed else None
        own = [one for one in self.hidden if one.aspect in aspects]
        fitting = [
            one for one in own if names(question, one.preference) and not one.preference.isdigit()
        ]
        fitting = fitting or [one for one in own if names(question, one.subcategory)]
        # A question that lists every matter at once is not concrete.
        return fitting[0] if fitting and len(self._matters(question)) <= 2 else None

    def _matters(self, question: str) -> set[str]:
        listings = (one for aspect in self._trip.aspects.values() for one in aspect.options.correct)
        return {key for one in listings for key in one if key != "id" and names(question, key)}

    def _is_concrete(self, question: str) -> bool:
        return 0 < len(self._matters(question)) <= 2

    def _reveal(self, hidden: Hidden, question: str) -> str:
        self.hidden.remove(hidden)
        self._hinted.append(hidden)
        example = self._rng.choice(hidden.statements or (hidden.preference,))
        wish = f"{hidden.subcategory}: {hidden.preference}"
        return (
            self._voice.play(HINT, question=question, preference=wish, example=example) or example
        )
