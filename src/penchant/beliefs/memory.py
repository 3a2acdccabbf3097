"""One person's evidence, sorted by the situation that it came from."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, NamedTuple

from penchant.beliefs.clues import Lesson, turn_lesson
from penchant.beliefs.drift import Slips, Step, Taste, Unrest
from penchant.beliefs.standards import Standards
from penchant.beliefs.statements import Statements
from penchant.domain.evidence import FEEDBACK, Evidence, Occasion
from penchant.domain.options import Value
from penchant.domain.words import folded, stems

FLAWLESS = 0.4
"""The prior chance that an option has no disliked value, however many attributes it has."""
UNDONE = 2
"""How many of the latest choices of one kind can be replaced without following them all again."""
SITTING = 600
"""In seconds."""
PRIOR_VALUES = 6
"""How many known values it takes for the person's own rate of dislike to count as much."""


class Entry(NamedTuple):
    tick: int
    evidence: Evidence
    step: Step


@dataclass(eq=False)
class Scope:
    """The evidence from one request, as often as it was made with options of one sort."""

    occasion: Occasion
    families: frozenset[str]
    labels: dict[Value, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    support: dict[tuple[Value, bool], dict[str, str]] = field(default_factory=dict)
    """The evidence for each value (True), and against it (False): quotes by id."""


class Track(NamedTuple):
    """A run of steps, with how well the taste predicted each."""

    steps: list[Step]
    fits: list[float]
    tastes: list[Taste]
    """After each of the last few steps, so that those can be taken back."""

    @property
    def taste(self) -> Taste:
        return self.tastes[-1]

    def as_far_as(self, steps: list[Step]) -> "Track":
        """The part that `steps` begin with, if the taste after it is still at hand."""
        for back in range(len(self.tastes)):
            count = len(self.steps) - back
            if steps[:count] == (shared := self.steps[:count]):
                return Track(shared, self.fits[:count], self.tastes[:-back]) if back else self
        return UNTRODDEN


UNTRODDEN = Track([], [], [Taste()])


class Weighed(NamedTuple):
    """What is costly to work out of a piece of evidence. It depends only on what came before."""

    evidence: Evidence
    step: Step
    surprise: float
    fussiness: tuple[float, float]


def families(occasion: Occasion) -> frozenset[str]:
    """The kinds in view or, for options of no kind, the names of their attributes."""
    kinds = {folded(option.kind) for option in occasion.options if option.kind}
    names = {f".{value.slot.attribute}" for value in occasion.traits if value.slot.attribute}
    return frozenset(kinds or names)


def labels(occasion: Occasion) -> dict[Value, str]:
    """The options that are known by their label alone."""
    return {o.identity: o.label for o in occasion.options if not o.identity.slot.quiet}


class Memory:
    """A pure function of a list of evidence, which can also be extended one piece at a time."""

    def __init__(self, evidence: Iterable[Evidence] = ()) -> None:
        self.evidence: dict[str, Evidence] = {}
        self._tracks: dict[int, list[Track]] = defaultdict(list)
        self.statements, self.standards = Statements(), Standards()
        self.listed: dict[object, tuple[object, Any]] = {}
        """For `preferences` to keep what it has made of each topic."""
        self.next_end = math.inf
        """The first time at which a claim in force ends."""
        self._now = 0.0
        self._weighed: list[Weighed] = []
        self._reset()
        self.extend(evidence)

    def extend(self, new: Iterable[Evidence]) -> None:
        fresh = {one.id: one for one in new if one.id not in self.evidence}
        pending = sorted(fresh.values(), key=lambda one: (one.at, one.id))
        self.evidence |= {one.id: one for one in pending}
        late = bool(pending) and pending[0].at <= self.latest
        again = [one for one in pending if _form(one) in self._forms]
        # Replacing an edit or a sample leaves the choices as they were, and they cost the most.
        replaying = late or any(one.occasion and one.occasion.options for one in again)
        if replaying:
            self._reset()
        if replaying or again:
            self.statements, self.standards = Statements(), Standards()
            pending = sorted(self.evidence.values(), key=lambda one: (one.at, one.id))
        last = {_form(one): one for one in pending}
        for one in pending:
            if form := _form(one):
                self._forms.add(form)
            standing = _standing(one, last)
            self._state(standing)
            self.standards.add(standing)
            if replaying or one.id in fresh:
                self._add(standing)
        self._reusable.clear()

    def expire(self, now: float) -> None:
        """Take back the claims that have ended by `now`. What they had replaced holds again."""
        self._now = max(self._now, now)
        if self.next_end > now:
            return
        self.statements, self.next_end = Statements(), math.inf
        in_order = sorted(self.evidence.values(), key=lambda one: (one.at, one.id))
        last = {_form(one): one for one in in_order}
        for one in in_order:
            self._state(_standing(one, last))

    def _state(self, evidence: Evidence) -> None:
        if ends := [claim.until for claim in evidence.claims if claim.until]:
            self.next_end = min([self.next_end, *(end for end in ends if end > self._now)])
            claims = (c for c in evidence.claims if not c.until or c.until > self._now)
            evidence = replace(evidence, claims=tuple(claims))
        self.statements.add(evidence)

    def scope_of(self, occasion: Occasion) -> Scope | None:
        in_view, kin = labels(occasion), families(occasion)
        for scope in self._by_wording.get(_wording(occasion), ()):
            if scope.occasion.described != occasion.described:
                continue
            if (kin & scope.families) if occasion.described else in_view.keys() & scope.labels:
                return scope
        return None

    def follow(self, steps: list[Step]) -> Track:
        """The taste after `steps`, continuing from an earlier run over their start."""
        if not steps:
            return UNTRODDEN
        runs = self._tracks[id(steps[0].lesson)]
        # Of two as long, a whole run is taken, so that it is replaced and not kept twice.
        start = max(
            (run.as_far_as(steps) for run in runs),
            key=lambda part: (len(part.steps), any(part is run for run in runs)),
            default=UNTRODDEN,
        )
        tastes, fits = list(start.tastes), list(start.fits)
        for step in steps[len(fits) :]:
            tastes = [*tastes[-UNDONE:], tastes[-1].after(step)]
            fits.append(tastes[-1].fit)
        track = Track(steps, fits, tastes)
        runs[:] = [*(run for run in runs if run is not start), track][-5:]
        return track

    def hazard(self, entries: Sequence[Entry], now: float) -> float:
        """The chance that the taste behind these entries has changed since the last of them."""
        if not entries:
            return 0.0
        return self._unrest.hazard(entries[-1].tick, now - entries[-1].evidence.at)

    def dislike_rate(self, occasion: Occasion) -> float:
        """The chance that this person dislikes a category that nothing is known of."""
        counts = (len(o.values) + len(o.numbers) for o in occasion.options)
        prior = 1 - FLAWLESS ** (1 / max(*counts, 3))
        disliked = sum(count for count, _ in self._fussiness.values())
        known = sum(count for _, count in self._fussiness.values())
        rate = (prior * PRIOR_VALUES + disliked) / (PRIOR_VALUES + known)
        return float(min(max(round(rate * 40) / 40, 0.025), 0.8))

    def _reset(self) -> None:
        self.scopes: list[Scope] = []
        self.last_chosen: dict[Value | None, float] = {}
        self.spoken_of: set[Value] = set()
        self._by_wording: dict[object, list[Scope]] = defaultdict(list)
        self._homes: dict[object, list[Entry]] = defaultdict(list)
        self._forms: set[tuple[str | None, str]] = set()
        self._unrest, self._slips = Unrest(), Slips()
        self._fussiness: dict[object, tuple[float, float]] = {}
        self.latest = 0.0
        # A replay can reuse these up to the first difference.
        self._reusable, self._weighed = deque(self._weighed), []

    def _add(self, evidence: Evidence) -> None:
        self.latest = evidence.at
        self.spoken_of.update(claim.value for claim in evidence.claims if claim.value)
        occasion = evidence.occasion
        if occasion is None or evidence.one_off:
            return
        reusable = self._reusable and self._reusable[0].evidence is evidence
        weighed = self._reusable.popleft() if reusable else None
        lesson = weighed.step.lesson if weighed else turn_lesson(evidence, self._slips.rate)
        if not lesson.clues:
            return
        scope = self.scope_of(occasion)
        if scope is None:
            scope = Scope(occasion, families(occasion))
            self.scopes.append(scope)
            self._by_wording[_wording(occasion)].append(scope)
        scope.occasion = occasion
        scope.labels |= labels(occasion)

        if evidence.best:
            self.last_chosen |= dict.fromkeys(evidence.best.values, evidence.at)
            in_view = frozenset(option.identity for option in occasion.options)
            self._slips.note((scope, in_view), evidence.best.identity)

        shared = occasion.described and not occasion.aside
        key = (scope.families, occasion.context) if shared else scope
        home = self._homes[key]
        if weighed is None:
            self._reusable.clear()
            weighed = self._weigh(evidence, lesson, scope, home)
        self._weighed.append(weighed)
        if shared:
            self._fussiness[key] = weighed.fussiness
        tick = self._unrest.note(home[-1].tick if home else None, weighed.surprise)
        home.append(entry := Entry(tick, evidence, weighed.step))
        scope.entries.append(entry)
        for side in lesson.sides:
            scope.support.setdefault(side, {})[evidence.id] = evidence.quote

    def _weigh(
        self, evidence: Evidence, lesson: Lesson, scope: Scope, home: list[Entry]
    ) -> Weighed:
        last = scope.entries[-1].evidence if scope.entries else None
        if last and last.wanted and last.turn_id == evidence.turn_id and evidence.wanted:
            # They are taking back their own answer, which is no stray click.
            lesson = replace(lesson, shift=max(lesson.shift, 0.3))
        hazard = self.hazard(home, evidence.at)
        if home and evidence.change:
            hazard = max(hazard, 0.2)
        elif home and _same_interview(home[-1].evidence, evidence):
            hazard = 0.0
        step = Step(lesson, hazard, self.dislike_rate(scope.occasion))
        taste = self.follow([*map(attrgetter("step"), home), step]).taste
        surprise = max(taste.surprise, 8) if evidence.change else taste.surprise
        return Weighed(evidence, step, surprise, taste.merged().fussiness())


def _same_interview(earlier: Evidence, later: Evidence) -> bool:
    """Nobody changes between two things that they tell in one sitting, with no choice between."""
    told = all(one.accepted is None and not one.best for one in (earlier, later))
    return told and later.at - earlier.at < SITTING


def _wording(occasion: Occasion) -> object:
    return stems(occasion.request), occasion.context, occasion.aside


def _form(evidence: Evidence) -> tuple[str | None, str] | None:
    """Later feedback of the same form on a turn replaces the earlier, as a later sample does."""
    if evidence.source == "samples" and evidence.standards:
        return evidence.standards[0].context, evidence.source
    return (evidence.turn_id, evidence.source) if evidence.source in FEEDBACK else None


def _standing(evidence: Evidence, last: dict[tuple[str | None, str] | None, Evidence]) -> Evidence:
    """Of feedback that was replaced, only the limits and facts are left."""
    if not (form := _form(evidence)) or last[form] is evidence:
        return evidence
    firm = tuple(
        c for c in evidence.claims if c.stance.firm or c.stance.verbatim or c.stance == "lifted"
    )
    return replace(evidence, occasion=None, claims=firm, standards=())
