"""A person's rubric in each context, from the standards in their evidence."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from penchant.beliefs.observations import Interval, Observation
from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.posterior import Posterior
from penchant.domain.evidence import Evidence, Standard
from penchant.domain.options import Slot, Value
from penchant.domain.vectors import Vectors
from penchant.domain.words import folded

PROCEDURE = "procedure"
HELD_ABOVE = PARAMETERS.listed_above
MOST_LEARNED = 24
EVERYWHERE = 3
"""What holds in this many contexts, and is denied in none, is taken to hold in all."""
SIMILAR_TASK = 0.5
SIDES = Slot("member")
"""As with the members of a list, most people have no taste in most matters."""


class Shown(NamedTuple):
    standard: Standard
    evidence: Evidence


class Held(NamedTuple):
    standard: Standard
    confidence: float
    evidence: tuple[Evidence, ...]
    pinned: bool = False

    @property
    def id(self) -> str:
        return standard_id(self.standard)


def standard_id(standard: Standard) -> str:
    key = standard.context, standard.matter, standard.side
    return hashlib.sha256(repr(key).encode()).hexdigest()[:12]


@dataclass
class Matter:
    """One matter in one context. It drifts as any taste does, unless the person has ruled on it."""

    taste: Posterior = field(default_factory=Posterior)
    backing: dict[str, list[Shown]] = field(default_factory=dict)
    denied: set[str] = field(default_factory=set)
    """The sides that the latest evidence went against."""
    pinned: dict[str, Shown] = field(default_factory=dict)
    removed: dict[str, Standard] = field(default_factory=dict)
    learned: list[Held] = field(default_factory=list)

    def rule_on(self, shown: Shown) -> None:
        standard = shown.standard
        self.pinned.pop(standard.side, None)
        self.removed.pop(standard.side, None)
        if standard.against:
            self.removed[standard.side] = standard
        else:
            self.pinned[standard.side] = shown

    def learn(self, standards: Sequence[Standard], evidence: Evidence) -> None:
        observation = _observation(standards, self.taste.columns)
        self.taste = self.taste.learned(observation, PARAMETERS.hazard, 0.0)
        for one in standards:
            (self.denied.add if one.against else self.denied.discard)(one.side)
            if not one.against:
                self.backing.setdefault(one.side, []).append(Shown(one, evidence))
        liked, _ = self.taste.chances([Value(SIDES, side) for side in self.backing]).tolist()
        self.learned = [
            Held(shown[-1].standard, chance, tuple(one.evidence for one in shown))
            for chance, shown in zip(liked, self.backing.values(), strict=True)
        ]

    def held(self, above: float = HELD_ABOVE) -> list[Held]:
        pinned = [Held(one, 1.0, (evidence,), True) for one, evidence in self.pinned.values()]
        return pinned or [
            one
            for one in self.learned
            if one.confidence > above and one.standard.side not in self.removed
        ]


def _observation(standards: Sequence[Standard], known: Iterable[Value]) -> Observation:
    """To show one side of a matter is to leave its other sides."""
    sure = max((one.sure for one in standards if not one.against), default=0.0)
    intervals = dict.fromkeys(known, Interval(high=0, sure=sure))
    for one in standards:
        side = Interval(high=0) if one.against else Interval(low=PARAMETERS.favourite)
        intervals[Value(SIDES, one.side)] = side._replace(sure=one.sure)
    shift = max(one.sure for one in standards) ** PARAMETERS.caution
    return Observation(intervals=intervals, shift=shift)


class Standards:
    def __init__(self) -> None:
        self._contexts: dict[str, dict[str, Matter]] = defaultdict(lambda: defaultdict(Matter))
        self.procedures: dict[str, Held] = {}

    def __bool__(self) -> bool:
        return bool(self._contexts or self.procedures)

    def add(self, evidence: Evidence) -> None:
        by_matter: dict[tuple[str, str], list[Standard]] = defaultdict(list)
        for one in evidence.standards:
            if one.matter == PROCEDURE:
                earlier = self.procedures.get(standard_id(one))
                # A model's account of the work does not replace the person's own.
                if evidence.occasion and (not earlier or one.sure >= earlier.confidence):
                    self.procedures[standard_id(one)] = Held(one, one.sure, (evidence,))
            elif evidence.source == "rubric":
                self._contexts[one.context][one.matter].rule_on(Shown(one, evidence))
            else:
                by_matter[one.context, one.matter].append(one)
        for (context, matter), standards in by_matter.items():
            self._contexts[context][matter].learn(standards, evidence)

    def everything(self) -> Iterator[Held]:
        """What holds, each in the context where it was learned."""
        for context, matters in self._contexts.items():
            removed = self.removed(context)
            held = (one for matter in matters.values() for one in matter.held())
            yield from (one for one in held if one.pinned or _key(one.standard) not in removed)
        yield from self.procedures.values()

    def rubric(self, context: str, above: float = HELD_ABOVE) -> list[Held]:
        """What holds here, the person's own criteria first. The more specific context wins."""
        found = self._everywhere()
        for matters in self._layers(context):
            for name, matter in matters.items():
                inherited = [
                    one
                    for one in found.get(name, ())
                    if one.pinned or one.standard.side not in matter.denied
                    if one.standard.side not in matter.removed
                ]
                own = matter.held(above)
                overruled = not matter.pinned and any(one.pinned for one in inherited)
                found[name] = inherited if overruled else own or inherited
        removed = self.removed(context)
        held = [one for ones in found.values() for one in ones]
        learned = [one for one in held if not one.pinned and _key(one.standard) not in removed]
        learned.sort(key=lambda one: -round(one.confidence, 2))
        most = MOST_LEARNED if above == HELD_ABOVE else None
        return [one for one in held if one.pinned] + learned[:most]

    def removed(self, context: str) -> dict[tuple[str, str], Standard]:
        """What the person took out of the rubric here, by matter and side."""
        matters = (matter for layer in self._layers(context) for matter in layer.values())
        return {_key(one): one for matter in matters for one in matter.removed.values()}

    def knows_of(self, context: str, matter: str) -> bool:
        return any(matter in layer for layer in self._layers(context))

    def procedure(self, request: str, context: str, vectors: Vectors) -> Held | None:
        """The steps of the most similar task, if any is similar."""

        def likeness(held: Held) -> float:
            occasion = held.evidence[-1].occasion
            assert occasion is not None
            fits = _facts(held.standard.context) <= _facts(context)
            return float(vectors[occasion.request] @ vectors[request]) * fits

        best = max(self.procedures.values(), key=likeness, default=None)
        return best if best and likeness(best) > SIMILAR_TASK else None

    def _layers(self, context: str) -> list[dict[str, Matter]]:
        fitting = [one for one in self._contexts if _facts(one) <= _facts(context)]
        return [self._contexts[one] for one in sorted(fitting, key=lambda one: len(_facts(one)))]

    def _everywhere(self) -> dict[str, list[Held]]:
        if len(self._contexts) < EVERYWHERE:
            return {}
        named = [pair for layer in self._contexts.values() for pair in layer.items()]
        held = [one._replace(pinned=False) for _, matter in named for one in matter.held()]
        counts = Counter(_key(one.standard) for one in held)
        sides = Counter(name for name, _ in counts)
        denied = {(name, side) for name, m in named for side in (*m.denied, *m.removed)}
        return {
            one.standard.matter: [one]
            for one in held
            if counts[key := _key(one.standard)] >= EVERYWHERE
            if sides[one.standard.matter] == 1 and key not in denied
        }


def _key(standard: Standard) -> tuple[str, str]:
    return standard.matter, standard.side


def _facts(context: str) -> set[str]:
    return set(filter(None, folded(context).split("; ")))
