"""People say what they are looking for, over a few messages. Do they get it?"""

import re
from collections.abc import AsyncIterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field

from penchant import InvalidInputError, Option
from penchant.simulators.agents.base import Move
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.users.searchers import Search, Shop, generated_shops, read_shops

GENERATED, MOST_QUESTIONS, SHOWN = 20, 3, 5
SHRUG = "I don't mind"
NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Searches(Benchmark):
    """People's searches in a catalogue, with their follow-ups, beside a word matcher."""

    name = "searches"
    has_curve = False

    data: Path | None = Field(None, description="A file of searches. Without it, ours are made.")
    kinds: str | None = Field(None, description="Only these kinds, with commas between them.")

    @cached_property
    def searches(self) -> list[tuple[Shop, Search]]:
        shops = read_shops(self.data) if self.data else generated_shops(self.seed, GENERATED)
        wanted = {kind.strip() for kind in self.kinds.split(",")} if self.kinds else set()
        if unknown := wanted - {shop.kind for shop in shops}:
            raise InvalidInputError(f"There are no searches for {min(unknown)!r}.")
        shops = [shop for shop in shops if shop.kind in wanted or not wanted]
        return [(shop, search) for shop in shops for search in shop.cases[: self.users]]

    def count(self) -> int:
        return len(self.searches)

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        shop, search = self.searches[number]
        episode, said = Episode(person=f"searcher-{number + 1}", group=shop.kind), list[str]()
        fitting = [option for option in shop.options if search.accepts(option)]
        follows = search.more and len(fitting) > 1

        episode.answer = " or ".join(map(str, fitting[:SHOWN])) or "To say that nothing fits"

        async def send(text: str) -> Move:
            said.append(episode.say("person", text))
            move = await stage.agent.chat(episode.person, said, shop.options)
            reply = move.question.text if move.question else move.choice and move.choice.description
            episode.say("agent", f"{reply or '(no offer)'} {' '.join(move.unmet)}".strip())
            return move

        with episode.attempt(success=0, **({"follow_up": 0} if follows else {})):
            last = Move()
            for message in search.messages:
                move = await send(message)
                for _ in range(MOST_QUESTIONS):
                    move = await send(SHRUG) if move.question else move
                last = move if move.choice or move.unmet else last
            # Where nothing fits, the right reply is to say so.
            right = search.accepts(last.choice) if fitting else bool(last.unmet)
            episode.measures |= {"success": right, "silent_miss": not right and not last.unmet}
            episode.measures["silent_offer"] = bool(last.choice) and not (right or last.unmet)
            episode.missed = "" if right else search.missed_by(last.choice)
            if fitting and right:
                episode.measures["false_unmet"] = bool(last.unmet)
            if search.more and follows:
                other = (await send(search.more)).choice
                episode.measures["follow_up"] = search.accepts(other) and other != last.choice
                if right and not episode.measures["follow_up"]:
                    episode.missed = "The follow-up got no new offer that fits."
        matched = search.accepts(word_matcher(search.messages, shop.options))
        episode.measures["matcher"] = matched
        if search.is_plain:
            episode.measures |= {"plain": episode.measures["success"], "matcher_plain": matched}
        yield episode

    def headline(self) -> list[Figure]:
        return [
            Figure("all searches", "all", (("word matcher", "word_matcher.all"),)),
            Figure("plain searches", "plain", (("word matcher", "word_matcher.plain"),)),
            Figure("follow-ups", "follow_ups"),
        ]

    def score(self, tally: Tally) -> dict[str, Any]:
        return {
            "all": tally.mean("success"),
            "plain": tally.mean("plain"),
            "follow_ups": tally.mean("follow_up"),
            "missed_in_silence": tally.mean("silent_miss"),
            "wrong_offer_in_silence": tally.mean("silent_offer"),
            "right_but_called_unmet": tally.mean("false_unmet"),
            "word_matcher": {"all": tally.mean("matcher"), "plain": tally.mean("matcher_plain")},
            "by_kind": tally.by("group", "success"),
        }


def word_matcher(messages: Sequence[str], options: Sequence[Option]) -> Option:
    """The baseline: the option with most of its values in the person's words."""
    said = " ".join(messages).casefold()
    for number, word in enumerate(NUMBERS):
        said = re.sub(rf"\b{word}\b", str(number), said)

    def stands(name: str, value: object) -> bool:
        words = re.findall(r"[^\W_]{3,}", name.casefold())
        named = "|".join(word[:3] for word in words if word not in ("has", "number")) or "$^"
        if isinstance(value, bool):
            return value and bool(re.search(rf"\b(?:{named})", said))
        if isinstance(value, int | float):
            return bool(re.search(rf"\b{value:g}\W+(?:{named})", said))
        values = value if isinstance(value, list) else [value]
        return any(re.search(rf"\b{re.escape(str(one).casefold())}\b", said) for one in values)

    def score(option: Option) -> int:
        own = {"": [option.label, option.kind], **option.attributes}
        return sum(stands(name, value) for name, value in own.items())

    return max(options, key=score)
