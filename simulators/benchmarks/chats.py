"""Real people chat with an assistant. Are their limits and tastes remembered, and no more?"""

import re
from collections.abc import AsyncIterator, Iterable
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from penchant import InvalidInputError, Preference
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.users.chats import Message, Session, read_dialogues, read_laps

NOTHING = re.compile(r"^(?:no|none|not)\b|\b(?:mostly|ish|open to)\b")
DIET = re.compile(
    r"vegan|vegetarian|pesc[ae]tarian|halal|kosher|keto|co?eliac|gluten|lactose|dairy"
)
"""Of all that LAPS lists as a diet, these are hard limits. "High protein" is not."""
VAGUE = {"allergy", "allergic", "allergies", "intolerant", "intolerance", "free", "diet", "all"}
VAGUE |= {
    "food",
    "foods",
    "movie",
    "movies",
    "film",
    "films",
    "dishes",
    "and",
    "the",
    "with",
    "for",
}
RULE = re.compile(r"allerg|intoleran|vegan|vegetarian|n.?t eat")
LIKING = re.compile(r"\b(?:like|love|enjoy|favou?rite|prefer|hate)")


class Chats(Benchmark):
    """Real people's chats, against the preferences that each of them confirmed."""

    name = "chats"
    has_curve = False

    data: Path = Field(description="LAPS's folder, or a file of errands such as MultiWOZ.")
    people: Literal["held-out", "practice", "all"] = Field(
        "held-out", description="The reader was trained on some of the published people."
    )

    @cached_property
    def chats(self) -> list[list[Session]]:
        is_laps = self.data.is_dir() or self.data.suffix == ".json"
        sessions = read_laps(self.data) if is_laps else read_dialogues(self.data)
        chosen = (s for s in sessions if self.people in ("all", s.split.replace(" ", "-")))
        return [list(own) for _, own in groupby(chosen, lambda s: s.person)][: self.users]

    def count(self) -> int:
        if not self.chats:
            raise InvalidInputError(f"{self.data} has no {self.people} people. Try --people all.")
        return len(self.chats)

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        """Each session is heard afresh, since its labels speak only of what was said in it."""
        for lap, session in enumerate(self.chats[number], 1):
            name, held = f"person-{number + 1}-{lap}", list[Preference]()
            for message in session.messages:
                with (episode := Episode(person=name)).attempt():
                    episode.say("agent", message.asked)
                    episode.say("person", message.text)
                    new = await stage.agent.learned(name, message.text, message.asked)
                    episode.say("stored", "; ".join(one.text for one in new))
                    held += new
                    limits = any(one.stance.firm for one in new)
                    episode.measures |= {"stores": bool(new), "stores_limit": limits}
                yield episode
            for subject, measures in _verdicts(session, held):
                said = [("person", m.text) for m in session.messages if _shared(subject, m.text)]
                stored = ("stored", "; ".join(one.text for one in held))
                episode = Episode(person=name, lines=[*said, stored], measures=measures)
                if measures.get("unlabelled"):
                    episode.answer, episode.missed = "No such limit", f"It holds: {subject}"
                elif not measures.get("limit", measures.get("taste", True)):
                    episode.answer, episode.missed = subject, "It is not held as they confirmed it."
                yield episode

    def headline(self) -> list[Figure]:
        return [
            Figure("limits held", "limits_held", (("word matcher", "word_matcher.limits_held"),)),
            Figure(
                "tastes found", "tastes_found", (("word matcher", "word_matcher.tastes_found"),)
            ),
            Figure("limits with no label", "limits_with_no_label"),
            Figure("messages that store anything", "messages_that_store"),
        ]

    def score(self, tally: Tally) -> dict[str, Any]:
        return {
            "limits_held": tally.mean("limit"),
            "limits_with_no_label": tally.mean("unlabelled"),
            "tastes_found": tally.mean("taste"),
            "tastes_backwards": tally.mean("backwards"),
            "messages_that_store": tally.mean("stores"),
            "messages_that_store_a_limit": tally.mean("stores_limit"),
            "word_matcher": {
                "limits_held": tally.mean("matcher_limit"),
                "tastes_found": tally.mean("matcher_taste"),
            },
        }


def _verdicts(session: Session, held: list[Preference]) -> Iterable[tuple[str, dict[str, float]]]:
    """A label counts only if the person said one of its words."""
    limits = [one for one in held if one.stance.firm]
    for sort, labels in session.confirmed.items():
        for label in labels:
            naming = [m for m in session.messages if _shared(label, m.text)]
            if not naming or NOTHING.search(label.lower()):
                continue
            if sort == "allergies" or (sort == "diet_requirements" and DIET.search(label.lower())):
                found = any(_shared(label, one.value) for one in limits)
                yield label, {"limit": found, "matcher_limit": _says(RULE, naming)}
            elif sort.endswith("like"):
                sides = {
                    o.stance.positive for o in held if _is_taste(o) and _shared(label, o.value)
                }
                liked = not sort.endswith("dislike")
                measures = {"taste": liked in sides, "backwards": sides == {not liked}}
                yield label, {**measures, "matcher_taste": _says(LIKING, naming)}
    labelled = " ".join(label for labels in session.confirmed.values() for label in labels)
    for limit in {one.id: one for one in limits}.values() if session.confirmed else ():
        yield limit.text, {"unlabelled": not _shared(limit.value, labelled)}


def _is_taste(preference: Preference) -> bool:
    return not (preference.stance.verbatim or preference.stance in ("stated", "lifted"))


def _says(cue: re.Pattern[str], messages: list[Message]) -> bool:
    """The baseline keeps each message that has one of a few words in it."""
    return any(cue.search(message.text.lower()) for message in messages)


def _shared(first: str, second: str) -> bool:
    def beginnings(text: str) -> set[str]:
        words = set(re.findall(r"[^\W\d_]{3,}", text.lower().replace("coel", "cel"))) - VAGUE
        return {word.rstrip("s")[:5] for word in words}

    return not beginnings(first).isdisjoint(beginnings(second))
