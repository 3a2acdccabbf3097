"""One person's evidence, sorted by the situation that it came from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from penchant.beliefs.clues import turn_lesson
from penchant.beliefs.drift import Slips, Step, Taste, Unrest
from penchant.beliefs.evidence import FEEDBACK, Evidence, Occasion
from penchant.beliefs.options import Value
from penchant.beliefs.standards import Standards
from penchant.beliefs.statements import Statements
from penchant.beliefs.words import folded, stems

FLAWLESS = 0.4
"""The prior chance that an option has no disliked value, however many attributes it has."""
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
    support: dict[tuple[Value, bool], list[Evidence]] = field(default_factory=dict)
    """The evidence for each value (True), and against it (False)."""


class Track(NamedTuple):
    """A taste after a run of steps, with how well it predicted each."""

    steps: list[Step]
    fits: list[float]
    taste: Taste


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
            standing = one if not form or last[form] is one else _withdrawn(one)
            self.statements.add(standing)
            self.standards.add(standing)
            if replaying or one.id in fresh:
                self._add(standing)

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
            return Track([], [], Taste())
        runs = self._tracks[id(steps[0].lesson)]
        usable = [run for run in runs if steps[: len(run.steps)] == run.steps]
        start = max(usable, key=lambda run: len(run.steps), default=Track([], [], Taste()))
        taste, fits = start.taste, list(start.fits)
        for step in steps[len(fits) :]:
            taste = taste.after(step)
            fits.append(taste.fit)
        track = Track(steps, fits, taste)
        runs[:] = [*(run for run in runs if run is not start or len(run.steps) < 4), track][-5:]
        return track

    def hazard(self, entries: Sequence[Entry], now: float) -> float:
        """The chance that the taste behind these entries has changed since the last of them."""
        if not entries:
            return 0.0
        return self._unrest.hazard(entries[-1].tick, now - entries[-1].evidence.at)

    def dislike_rate(self, occasion: Occasion) -> float:
        """The chance that this person dislikes a category that nothing is known of."""
        counts = (sum(v.slot.sort == "category" for v in o.values) for o in occasion.options)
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
        self._tracks.clear()

    def _add(self, evidence: Evidence) -> None:
        self.latest = evidence.at
        self.spoken_of.update(claim.value for claim in evidence.claims if claim.value)
        occasion = evidence.occasion
        if occasion is None or evidence.one_off:
            return
        lesson = turn_lesson(evidence, self._slips.rate)
        if not lesson.clues:
            return
        scope = self.scope_of(occasion)
        if scope is None:
            scope = Scope(occasion, families(occasion))
            self.scopes.append(scope)
            self._by_wording[_wording(occasion)].append(scope)
        answered = scope.entries[-1].evidence if scope.entries else None
        if (
            answered
            and answered.wanted
            and answered.turn_id == evidence.turn_id
            and evidence.wanted
        ):
            # They are taking back their own answer, which is no stray click.
            lesson = replace(lesson, shift=max(lesson.shift, 0.3))
        scope.occasion = occasion
        scope.labels |= labels(occasion)

        if evidence.best:
            self.last_chosen |= dict.fromkeys(evidence.best.values, evidence.at)
            in_view = frozenset(option.identity for option in occasion.options)
            self._slips.note((scope, in_view), evidence.best.identity)

        shared = occasion.described and not occasion.aside
        key = (scope.families, occasion.context) if shared else scope
        home = self._homes[key]
        hazard = self.hazard(home, evidence.at)
        if evidence.change and home:
            hazard = max(hazard, 0.2)
        step = Step(lesson, hazard, self.dislike_rate(occasion))
        taste = self.follow([*(entry.step for entry in home), step]).taste
        surprise = max(taste.surprise, 8) if evidence.change else taste.surprise
        if shared:
            self._fussiness[key] = taste.merged().fussiness()
        entry = Entry(self._unrest.note(home[-1].tick if home else None, surprise), evidence, step)
        home.append(entry)
        scope.entries.append(entry)
        for side in lesson.sides:
            scope.support.setdefault(side, []).append(evidence)


def _wording(occasion: Occasion) -> object:
    return stems(occasion.request), occasion.context, occasion.aside


def _form(evidence: Evidence) -> tuple[str | None, str] | None:
    """Later feedback of the same form on a turn replaces the earlier, as a later sample does."""
    if evidence.source == "samples" and evidence.standards:
        return evidence.standards[0].context, evidence.source
    return (evidence.turn_id, evidence.source) if evidence.source in FEEDBACK else None


def _withdrawn(evidence: Evidence) -> Evidence:
    """What is left of replaced feedback: a hard limit stands until it is lifted."""
    firm = tuple(c for c in evidence.claims if c.stance.firm or c.stance == "lifted")
    return replace(evidence, occasion=None, claims=firm, standards=())
