"""When a draft goes back to its writer, and which draft is shown in the end."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from penchant.domain.turns import Verdict

MOST_DRAFTS = 3


class Draft(NamedTuple):
    text: str
    verdict: Verdict
    breaches: Mapping[str, str]
    """How it breaks each hard limit that it does, by the id of the limit's evidence."""

    @property
    def faults(self) -> list[str]:
        return [*self.breaches.values(), *self.verdict.failed]


def goes_back(drafts: Sequence[Draft]) -> bool:
    return bool(drafts[-1].faults) and len(drafts) < MOST_DRAFTS


def best(drafts: Sequence[Draft]) -> Draft:
    """A revision can make things worse, so the last need not be the best."""
    return min(drafts, key=lambda one: (len(one.breaches), len(one.faults), -one.verdict.score))
