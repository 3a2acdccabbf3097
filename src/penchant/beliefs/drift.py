"""Notice when a person is changing as a whole, so that surprise in one taste loosens the others."""

import math
from typing import NamedTuple

from penchant.beliefs.parameters import PARAMETERS

DAY, DAYS_A_YEAR = 24 * 3600, 365
MOST_HYPOTHESES, MOST_HAZARD = 24, 0.9


class Upheavals(NamedTuple):
    """The chance that the last upheaval came at each tick. A tick is one piece of evidence."""

    chances: tuple[tuple[int, float], ...] = ((-1, 1.0),)
    tick: int = 0

    def hazard(self, last_seen: int, idle_seconds: float) -> float:
        """The chance that a taste has changed since it was met at tick `last_seen`."""
        upheaval = sum(chance for tick, chance in self.chances if tick > last_seen)
        # Only whole days count, so that a run gives one result at any pace.
        years = max(idle_seconds, 0) // DAY / DAYS_A_YEAR
        calm = math.exp(-PARAMETERS.hazard_per_year * years)
        steady = (1 - PARAMETERS.hazard) * (1 - PARAMETERS.upheaval_reach * upheaval) * calm
        return min(1 - steady, MOST_HAZARD)

    def after(self, last_seen: int | None, surprise: float) -> "Upheavals":
        """One tick later, in which a taste that was last met at `last_seen` gave a surprise."""
        reach, hazard = PARAMETERS.upheaval_reach, PARAMETERS.hazard
        ratio = (reach * surprise + 1 - reach) / (hazard * surprise + 1 - hazard)
        weighed = [
            (tick, chance * (ratio if last_seen is not None and tick > last_seen else 1))
            for tick, chance in (*self.chances, (self.tick + 1, PARAMETERS.upheaval))
        ]
        kept = sorted(weighed, key=lambda pair: -pair[1])[:MOST_HYPOTHESES]
        total = sum(chance for _, chance in kept)
        return Upheavals(tuple((tick, chance / total) for tick, chance in kept), self.tick + 1)
