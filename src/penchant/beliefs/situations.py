"""Which earlier requests are this one again, in other words and with other options."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from penchant.beliefs.journal import Journal
from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.posterior import Posterior
from penchant.beliefs.rewordings import heirs
from penchant.domain.evidence import Evidence, Occasion
from penchant.domain.options import Value
from penchant.domain.vectors import Vector, Vectors
from penchant.domain.words import stems

CANDIDATES = 8
"""How many of the most similar situations are weighed."""
RECENT = 12
"""In pieces of evidence."""
LEAST_SHARE = 0.02
UNKNOWN = Posterior()


@dataclass(eq=False)
class Track:
    """One taste, with the evidence that taught it."""

    posterior: Posterior = UNKNOWN
    evidence: dict[str, Evidence] = field(default_factory=dict)
    last: Evidence | None = None
    tick: int = 0
    labels: dict[Value, str] = field(default_factory=dict)
    support: dict[tuple[Value, bool], list[Evidence]] = field(default_factory=dict)
    """The evidence for each value (True), and against it (False)."""
    streaks: dict[Value, tuple[bool, tuple[float, ...]]] = field(default_factory=dict)
    """For each value: whether the last few pieces of evidence were for it, and their times."""
    fussiness: tuple[float, float] = (0.0, 0.0)
    teacher: "Situation | None" = None
    """The situation that last added to it, if it is a shared taste."""

    def recent(self, count: int) -> list[Evidence]:
        """The latest first."""
        return [*islice(reversed(self.evidence.values()), count)]

    def guesses(self) -> set[Value | None]:
        """The values that their recent hints may have meant."""
        return {c.value for one in self.recent(RECENT) for c in one.claims if c.is_guess}


@dataclass(eq=False)
class Situation:
    """One request, as often as it was made for one kind of option."""

    occasion: Occasion
    kind: str
    own: Track
    shared: Track
    """The taste that it may have in common with related requests."""
    agreement: float = 0.0
    """The log of how much better the shared taste has predicted it than its own."""

    @property
    def sharing(self) -> float:
        """The chance that the shared taste is the one that holds here."""
        teacher = self.shared.teacher or self
        # A habit is not overturned by what was learned from a request that is itself an exception.
        habitual = teacher is not self and len(self.own.evidence) >= PARAMETERS.contrary_choices
        return self._belonging * (teacher._belonging if habitual else 1)

    @property
    def _belonging(self) -> float:
        if self.agreement <= PARAMETERS.dissent:
            return 0.0
        by_kind = self.occasion.described
        prior = PARAMETERS.shared_by_kind if by_kind else PARAMETERS.shared_by_wording
        return sigmoid(prior + self.agreement)

    @property
    def likeliest(self) -> Track:
        return self.shared if self.sharing > 0.5 else self.own

    @property
    def is_general(self) -> bool:
        """Whether its taste is the one for the whole kind."""
        return self.occasion.described and self.likeliest is self.shared


def sigmoid(x: float) -> float:
    return 0.5 + 0.5 * math.tanh(x / 2)


def labels(occasion: Occasion) -> dict[Value, str]:
    """The options that are known by their label alone."""
    return {o.identity: o.label for o in occasion.options if not o.identity.slot.quiet}


class Situations:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._by_wording: dict[object, Situation] = {}
        self._by_family: dict[object, list[Situation]] = {}
        self._wordings: dict[object, Vector] = {}
        """For each family, a row for each of its situations, and room for more."""
        self._by_label: dict[Value, list[Situation]] = {}
        self.by_kind: dict[tuple[str, str], Track] = {}
        """The shared tastes in described options, by kind and context."""

    def __len__(self) -> int:
        return len(self._by_wording)

    def __iter__(self) -> Iterator[Situation]:
        return iter(self._by_wording.values())

    def of(self, occasion: Occasion, kind: str) -> Situation | None:
        return self._by_wording.get(_wording(occasion, kind))

    def touched_by(self, occasion: Occasion) -> list[Situation]:
        """Those whose taste evidence on this occasion would add to."""
        found: list[Situation] = []
        for kind in sorted({option.family for option in occasion.options}):
            shared = self.by_kind.get((kind, occasion.context)) if occasion.described else None
            found += filter(None, (self.of(occasion, kind), shared.teacher if shared else None))
        return found

    def add(self, occasion: Occasion, kind: str, vectors: Vectors) -> Situation:
        situation = Situation(occasion, kind, Track(), self.shared_by(occasion, kind, vectors))
        journal, family = self._journal, _family(occasion, kind, aside=occasion.aside)
        journal.put(self._by_wording, _wording(occasion, kind), situation)
        journal.append(self._by_family, family, situation)
        for value in labels(occasion):
            journal.append(self._by_label, value, situation)
        if occasion.described and not occasion.aside:
            journal.put(self.by_kind, (kind, occasion.context), situation.shared)
        vector, count = vectors[occasion.wording], len(self._by_family[family])
        if count > len(rows := self._wordings.get(family, vector[None][:0])):
            self._wordings[family] = np.resize(rows, (2 * count, len(vector)))
        self._wordings[family][count - 1] = vector
        return situation

    def shared_by(self, occasion: Occasion, kind: str, vectors: Vectors) -> Track:
        """The taste that a new situation would share, which may be a new one."""
        if occasion.aside:
            return Track()
        if occasion.described:
            return self.by_kind.get((kind, occasion.context)) or Track()
        in_view = labels(occasion).keys()
        related = (
            situation.shared
            for situation, alike in self._nearest(occasion, kind, vectors).items()
            if alike > PARAMETERS.related and situation.occasion.context == occasion.context
            if not in_view.isdisjoint(situation.own.labels)
        )
        return next(related, None) or Track()

    def tracks(self, occasion: Occasion, kind: str, vectors: Vectors) -> dict[Track, float]:
        """The chance of each taste being the one that holds for a request, likeliest first."""
        own, in_view = self.of(occasion, kind), labels(occasion)
        if own and (occasion.described or any(value in own.own.labels for value in in_view)):
            anchors: dict[Situation | None, float] = {own: 1.0}
        else:
            anchors = _anchors(in_view, self._nearest(occasion, kind, vectors), vectors)
        shares: dict[Track, float] = defaultdict(float)
        for anchor, share in anchors.items():
            if anchor is None:
                shares[Track()] += share
            elif anchor.own.posterior is anchor.shared.posterior:
                shares[anchor.shared if occasion.described else anchor.own] += share
            else:
                shares[anchor.shared] += share * anchor.sharing
                shares[anchor.own] += share * (1 - anchor.sharing)
        kept = sorted(shares, key=shares.__getitem__, reverse=True)
        kept = [track for track in kept if shares[track] > LEAST_SHARE]
        return {track: shares[track] / sum(map(shares.__getitem__, kept)) for track in kept}

    def _nearest(self, occasion: Occasion, kind: str, vectors: Vectors) -> dict[Situation, float]:
        """The likeliest situations, by their wording and their labels, with the first likeness."""
        found, in_view = list[Situation](), labels(occasion)
        for family in {_family(occasion, kind, aside=one) for one in (False, occasion.aside)}:
            if members := self._by_family.get(family):
                alike = self._wordings[family][: len(members)] @ vectors[occasion.wording]
                count = min(CANDIDATES, len(members))
                found += [members[at] for at in np.argpartition(-alike, count - 1)[:count]]
        found += [one for value in in_view for one in self._by_label.get(value, ())[-CANDIDATES:]]
        likeness = {
            one: float(vectors[one.occasion.wording] @ vectors[occasion.wording])
            for one in dict.fromkeys(found)
            if one.occasion.described == occasion.described
            if one.kind == kind or not (one.kind and kind)
            if occasion.aside or not one.occasion.aside
        }
        here = [one for one in likeness if one.occasion.context == occasion.context]

        def promise(one: Situation) -> tuple[float, int]:
            overlap = sum(value in one.own.labels for value in in_view) / max(len(in_view), 1)
            return likeness[one] + overlap, one.own.tick

        best = sorted((occasion.described and here) or likeness, key=promise, reverse=True)
        return {one: likeness[one] for one in best[:CANDIDATES]}


def _anchors(
    in_view: Mapping[Value, str], nearest: dict[Situation, float], vectors: Vectors
) -> dict[Situation | None, float]:
    """The chance of each earlier situation being this one. None stands for a new situation."""
    odds: dict[Situation | None, float] = {None: 1.0}
    for situation, alike in nearest.items():
        options_alike, known = 1.0, situation.own.labels
        if in_view and known:
            matches = [similarity for _, _, similarity in heirs(in_view, known, vectors)]
            matches += [1.0] * sum(value in known for value in in_view)
            sizes = len(in_view), len(labels(situation.occasion))
            unpaired = 1 - min(sizes) / max(sizes)
            options_alike = sum(matches) / len(matches) - PARAMETERS.unpaired * unpaired
        odds[situation] = math.exp(
            PARAMETERS.request_weight * alike
            + PARAMETERS.options_weight * options_alike
            - PARAMETERS.situation_threshold
        )
    return {situation: own / sum(odds.values()) for situation, own in odds.items()}


def _family(occasion: Occasion, kind: str, *, aside: bool) -> object:
    return kind if occasion.described else None, aside


def _wording(occasion: Occasion, kind: str) -> object:
    return stems(occasion.request), occasion.context, occasion.aside, occasion.described, kind
