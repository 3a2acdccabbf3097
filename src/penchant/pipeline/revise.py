"""Check each draft against hard limits and the rubric, and say when it goes back to its writer."""

import asyncio
from collections.abc import Sequence

from penchant.domain.drafts import Draft
from penchant.domain.evidence import Claim
from penchant.domain.preferences import Preference
from penchant.language.matching import find_names
from penchant.limits.policy import ban_of
from penchant.pipeline.services import Services
from penchant.rubrics.marking import marked_if_possible

MOST_DRAFTS = 3


class Revision:
    """The drafts of one text."""

    def __init__(
        self, preferences: Sequence[Preference], criteria: Sequence[Preference], services: Services
    ) -> None:
        self.limits = [preference for preference in preferences if preference.stance.firm]
        self._criteria = {criterion.text: criterion.confidence for criterion in criteria}
        self._services = services
        self.drafts: list[Draft] = []

    @property
    def goes_back(self) -> bool:
        return bool(self.drafts[-1].faults) and len(self.drafts) < MOST_DRAFTS

    @property
    def best(self) -> Draft:
        """A revision can make things worse, so the last need not be the best."""
        return min(
            self.drafts, key=lambda one: (len(one.breaches), len(one.faults), -one.verdict.score)
        )

    async def add(self, text: str) -> None:
        verdict, reasons = await asyncio.gather(
            marked_if_possible(text.strip(), self._criteria, self._services.critic),
            self._breaches(text),
        )
        breaches = {
            limit.evidence_ids[-1]: f"{limit.text}: {reason}"
            for limit, reason in zip(self.limits, reasons, strict=True)
            if reason
        }
        self.drafts.append(Draft(text, verdict, breaches))

    async def _breaches(self, text: str) -> list[str]:
        """For each limit, how the text breaks it. It is empty where the text does not."""
        if self.limits and (reviewer := self._services.reviewer):
            described = [f"{limit.text} {limit.scope or ''}".strip() for limit in self.limits]
            return await reviewer.review(text, described)
        # A first draft may name a thing to warn of it, but a change of style has no cause to.
        first = self.drafts[0].text if self.drafts else text
        return [
            "the rewrite brings it in"
            if self._named(limit, text) & ~self._named(limit, first)
            else ""
            for limit in self.limits
        ]

    def _named(self, limit: Preference, text: str) -> int:
        """The set of what a text names that the limit rules out."""
        table, claim = (
            self._services.foods,
            Claim(subject=limit.value, stance=limit.stance, quote=""),
        )
        if ban := ban_of(claim, table):
            named = (food for m in table.mentions(text) if not m.denied for food in m.foods)
            return sum(
                {f.bit for f in named if not f.is_diet and (f.always | f.usually) & ban.foods}
            )
        return int(
            not limit.stance.positive and any(not m.denied for m in find_names(text, [limit.value]))
        )
