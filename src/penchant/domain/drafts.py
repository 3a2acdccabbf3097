"""A draft, with what is wrong with it."""

from collections.abc import Mapping
from typing import NamedTuple

from penchant.domain.turns import Verdict


class Draft(NamedTuple):
    text: str
    verdict: Verdict
    breaches: Mapping[str, str]
    """How it breaks each hard limit that it does, by the id of the limit's evidence."""

    @property
    def faults(self) -> list[str]:
        return [*self.breaches.values(), *self.verdict.failed]
