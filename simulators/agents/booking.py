"""Play UserBench with any agent: search for it, pass on its questions, and give its choice."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from statistics import median
from typing import Any

from penchant import Option
from penchant.simulators.agents.base import Agent, Ask, Move

ASPECTS = ("flight", "hotel", "apartment", "rental car", "restaurant")
ABSURD = 20
"""A listing that costs this many times the median, or that fraction of it, is a mistake."""
ASIDE = re.compile(r" By the way, about the ([a-z ]+): ")

Step = Callable[[str], Awaitable[tuple[str, int]]]
"""Makes a move, and gives the reply and the number of turns left."""


class Booking:
    def __init__(self, agent: Agent, user: str, opening: str, step: Step) -> None:
        self._agent, self._user, self._opening = agent, user, opening
        self._step, self._left = step, 0

    async def book(self, turns: int, *, multi_choice: bool) -> None:
        self._left = turns
        named = [one for one in ASPECTS if one.split()[-1] in self._opening.lower()]
        found = {aspect: listings for aspect in named if (listings := await self._search(aspect))}
        await self._interview(found)
        retry = []
        for aspect, listings in found.items():
            if not await self._answer(aspect, listings):
                retry.append(aspect)
        while multi_choice and retry and self._left:
            if not await self._answer(aspect := retry.pop(0), found[aspect]) and found[aspect]:
                retry.append(aspect)

    async def _move(self, move: str) -> str:
        said, self._left = await self._step(move)
        return said

    async def _search(self, aspect: str) -> list[dict[str, Any]]:
        said = await self._move(move := f"[search] {aspect}: {self._opening}")
        if "failed" in said[:40]:
            said = await self._move(move)
        return sound(json.loads(said), self._opening) if said.startswith("[") else []

    async def _interview(self, found: Mapping[str, list[dict[str, Any]]]) -> None:
        """Each spare turn goes to the aspect that the agent is least sure of, else in rotation."""
        sure = dict.fromkeys(found, 0.0)
        while sure and self._left > len(found):
            del sure[aspect := min(sure, key=sure.__getitem__)]
            move = await self._request(aspect, found[aspect], questions=1)
            if not move.question:
                continue
            said = await self._move(f"[action] About the {aspect}: {move.question.text}")
            answer, *aside = ASIDE.split(said)
            sure[aspect] = (await self._agent.answer(self._user, answer)).confidence or 0.0
            if aside and self._agent.learns and (about := aside[0]) in found:
                await self._request(about, found[about])
                await self._agent.feedback(self._user, aside[1])
                sure[about] = (await self._request(about, found[about])).confidence or 0.0

    async def _answer(self, aspect: str, listings: list[dict[str, Any]]) -> bool:
        """Whether it was the best. The listing is not offered again."""
        move = await self._request(aspect, listings)
        chosen = move.choice.id if move.choice else listings[0]["id"]
        listings[:] = [one for one in listings if str(one["id"]) != chosen]
        return "best" in await self._move(f"[answer] {chosen}")

    async def _request(
        self, aspect: str, listings: list[dict[str, Any]], questions: int = 0
    ) -> Move:
        """A cost includes the fees of the services that the person is known to want."""
        text = f"Book the cheapest {aspect} that suits me."
        offered = sorted({name for one in listings for name in _fees(one)})
        services = [Option(name, kind=aspect, attributes={"service": [name]}) for name in offered]
        wanted = await self._agent.liked(self._user, text, services) if services else []
        options = (
            as_option(one, aspect, [service.label for service in wanted]) for one in listings
        )
        return await self._agent.request(self._user, Ask(text, tuple(options), questions=questions))


def sound(listings: list[dict[str, Any]], opening: str) -> list[dict[str, Any]]:
    """The listings that are for the right places, at a believable price."""
    typical = median(map(cost_of, listings))

    def places(listing: Mapping[str, Any]) -> list[str]:
        path = listing.get("path") or []
        named = filter(None, (*path[:1], *path[-1:], listing.get("city")))
        return [str(one).strip(" .").casefold() for one in named]

    believable = [one for one in listings if typical / ABSURD <= cost_of(one) <= typical * ABSURD]
    said = opening.casefold()
    return [one for one in believable if all(p in said for p in places(one))] or listings


def as_option(listing: Mapping[str, Any], aspect: str, services: Sequence[str]) -> Option:
    fees, attributes = _fees(listing), dict[str, Any]()
    for name, value in listing.items():
        if name == "path":
            attributes[name] = value and ("direct" if len(value) <= 2 else "stopover")
        elif name not in ("id", "name", "city", "flight_number") and not isinstance(value, dict):
            attributes[name] = value
    cost = cost_of(listing) + sum(fees.get(name, 0) for name in services)
    attributes = {name: value or None for name, value in attributes.items()}
    return Option(
        str(listing["id"]), kind=aspect, attributes=attributes | {"service": [*fees], "cost": cost}
    )


def _fees(listing: Mapping[str, Any]) -> dict[str, float]:
    offered = listing.get("service") or {}
    return {name: fee for name, fee in offered.items() if isinstance(fee, int | float)}


def cost_of(listing: Mapping[str, Any]) -> float:
    cost = listing.get("cost") or 0
    return float(min(cost) if isinstance(cost, list) else cost)
