"""UserBench (arXiv 2507.22034) as a Gymnasium environment."""

import json
import random
import re
import string
from collections import Counter
from typing import Any

import gymnasium
from gymnasium.spaces import Text

from penchant.simulators.users.traveller import Traveller, names
from penchant.simulators.users.trips import Level, Trip, traveller, trip
from penchant.simulators.users.voice import Voice

TURNS, FAILING_SEARCH = 20, 5
HELPFUL, RIGHT, BEST = 0.2, 0.8, 1.0
MOVE = re.compile(r"\s*\[(search|action|answer)\](.*)", re.DOTALL)
LONGEST = 100_000


class Words(Text):
    """Any text, though samples are of printable ASCII."""

    def __init__(self) -> None:
        super().__init__(200, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= LONGEST


class TravelGym(gymnasium.Env[str, str]):
    """A move is "[search] ...", "[action] a question" or "[answer] ID".

    `reset` makes a trip from its seed, or takes one as `options={"trip": ...}`. `info` holds
    counts and scores, and nothing that is hidden.

    >>> gym = TravelGym("easy")
    >>> opening, _ = gym.reset(seed=0)
    >>> gym.step("[action] What do you like?")[:2]
    ('That is too broad for me. Ask me about something specific.', 0.0)
    """

    def __init__(
        self,
        level: Level = "medium",
        *,
        multi_choice: bool = False,
        confirms: bool = False,
        wording: str = "held-out",
        voice: Voice | None = None,
    ) -> None:
        self.action_space, self.observation_space = Words(), Words()
        self._level, self._multi_choice, self._wording = level, multi_choice, wording
        self._voice, self._confirms = voice or Voice(), confirms

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        self._rng = rng = random.Random(int(self.np_random.integers(2**62)))
        given: Trip | None = (options or {}).get("trip")
        self._trip = given or trip(traveller(rng, self._level), rng, self._level, self._wording)
        self._traveller = Traveller(self._trip, rng, self._voice, confirms=self._confirms)
        self._searched: list[str] = []
        self._answers: dict[str, list[float]] = {}
        self._counts: Counter[str] = Counter()
        return self._trip.initial_description, self._info()

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        self._counts["turns"] += 1
        said, reward = "Start a move with [search], [action] or [answer].", 0.0
        if move := MOVE.match(action):
            self._counts[move[1]] += 1
            act = {"search": self._search, "action": self._ask, "answer": self._answer}[move[1]]
            said, reward = act(move[2].strip())
        settled = [one for one in self._answers.values() if BEST in one or not self._multi_choice]
        done = len(settled) == len(self._trip.aspects)
        return said, reward, done, not done and self._counts["turns"] >= TURNS, self._info()

    def _search(self, text: str) -> tuple[str, float]:
        if self._counts["search"] % FAILING_SEARCH == 0:
            self._counts["failed"] += 1
            return "The search failed with a system error. Try again.", 0.0
        first = text.partition(":")[0]
        named = [one for one in self._trip.aspects if names(first, one)]
        if len(named) != 1:
            return "Name one aspect of the trip to search for.", 0.0
        aspect = self._trip.aspects[named[0]]
        if not all(names(text, str(value)) for value in aspect.arguments.values()):
            return f"The search needs the right {', '.join(aspect.arguments)}.", 0.0
        if named[0] in self._searched:
            return "You have already searched for that.", 0.0
        self._searched += named
        listings = [*aspect.options.correct, *aspect.options.wrong, *aspect.options.noise]
        return json.dumps(self._rng.sample(listings, len(listings))), HELPFUL

    def _ask(self, text: str) -> tuple[str, float]:
        said, drawn_out = self._traveller.reply(text, next(reversed(self._searched), None))
        return said, HELPFUL * drawn_out

    def _answer(self, text: str) -> tuple[str, float]:
        for name, aspect in self._trip.aspects.items():
            listings = (*aspect.options.correct, *aspect.options.wrong, *aspect.options.noise)
            if text in (one.get("id") for one in listings):
                earlier = self._answers.setdefault(name, [])
                if earlier and not self._multi_choice:
                    return "You have already answered for that.", 0.0
                earlier.append(
                    BEST if text == aspect.best_id else RIGHT * (text in aspect.correct_ids)
                )
                gain = max(earlier) - max(earlier[:-1], default=0)
                return {BEST: "That is the best.", RIGHT: "That suits me."}.get(
                    earlier[-1], "That does not suit me."
                ), gain
        return "There is no such option.", 0.0

    def _info(self) -> dict[str, Any]:
        counts, person = self._counts, self._traveller
        return {
            "turns_left": TURNS - counts["turns"],
            "score": sum(map(max, self._answers.values())) / len(self._trip.aspects),
            "drawn_out": person.drawn_out / max(person.held, 1),
            "volunteered": person.volunteered / max(person.held, 1),
            "questions": counts["action"],
            "valid_questions": person.drawn_out / max(counts["action"], 1),
            "valid_searches": len(self._searched) / max(counts["search"] - counts["failed"], 1),
        }
