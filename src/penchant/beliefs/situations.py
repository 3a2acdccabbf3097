"""Which earlier requests are this one again, in other words and with other options."""

import math
from collections import defaultdict
from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from penchant.beliefs.memory import Entry, Memory, Scope, families, labels
from penchant.domain.evidence import Occasion
from penchant.domain.options import Value
from penchant.domain.vectors import Vectors

CANDIDATES = 8
REQUEST_WEIGHT, OPTIONS_WEIGHT, THRESHOLD = 9.0, 22.0, 17.3
"""The log odds that two requests are one situation: a weighted sum of two similarities."""
UNPAIRED = 0.25
"""How much less alike two lists of options are for the share of one that has no partner."""
SHARED_LOG_ODDS = {True: 4.0, False: -1.0}
"""That related requests share one taste, by whether their options have attributes."""
RELATED = 0.8
DISSENT = -5.0
"""A scope whose evidence the shared taste predicts this much worse has a taste of its own."""


class Circle(NamedTuple):
    """Evidence that, with chance `weight`, is what bears on the request."""

    weight: float
    scopes: list[Scope]
    shared: bool = False
    """Whether it is the taste that related requests have in common."""

    @property
    def entries(self) -> list[Entry]:
        if len(self.scopes) == 1:
            return self.scopes[0].entries
        entries = (entry for scope in self.scopes for entry in scope.entries)
        return sorted(entries, key=itemgetter(0))


def sigmoid(x: float) -> float:
    return 0.5 + 0.5 * math.tanh(x / 2)


def circles(memory: Memory, occasion: Occasion, vectors: Vectors) -> list[Circle]:
    """The rival accounts of which evidence applies. Their weights sum to one."""
    kin, own = families(occasion), memory.scope_of(occasion)
    scopes = [
        scope
        for scope in memory.scopes
        if scope.occasion.described == occasion.described
        and (occasion.aside or not scope.occasion.aside)
        and (kin & scope.families or not (occasion.described or (kin and scope.families)))
    ]
    if not scopes:
        return [Circle(1.0, [])]
    wordings = np.stack([vectors[scope.occasion.wording] for scope in scopes])
    alike = dict(zip(scopes, (wordings @ vectors[occasion.wording]).tolist(), strict=True))
    anchors = {own: 1.0} if own else _anchors(occasion, alike, vectors)

    in_view = labels(occasion)
    related = [
        scope
        for scope in scopes
        if scope.occasion.context == occasion.context
        and scope.occasion.aside == occasion.aside
        and (occasion.described or (alike[scope] > RELATED and in_view.keys() & scope.labels))
    ]
    agreement = _agreement(memory, related)
    members = [scope for scope in related if agreement[scope] > DISSENT]
    shared, alone = 0.0, []
    prior = SHARED_LOG_ODDS[occasion.described]
    for anchor, weight in anchors.items():
        if anchor is None:
            share = sigmoid(prior) if members and occasion.described else 0.0
        else:
            share = sigmoid(prior + agreement[anchor]) if anchor in members else 0.0
        shared += weight * share
        alone.append(Circle(weight * (1 - share), [anchor] if anchor else []))
    kept = [
        circle for circle in [Circle(shared, members, shared=True), *alone] if circle.weight > 0.02
    ]
    total = sum(circle.weight for circle in kept)
    return [circle._replace(weight=circle.weight / total) for circle in kept]


def heirs(
    in_view: Mapping[Value, str], known: Mapping[Value, str], vectors: Vectors
) -> list[tuple[Value, Value, float]]:
    """Pair new labels with known ones that are out of view, most alike first."""
    new = sorted(in_view.keys() - known.keys())
    old = sorted(known.keys() - in_view.keys())
    if not new or not old:
        return []
    alike = np.stack([vectors[in_view[v]] for v in new]) @ np.stack(
        [vectors[known[v]] for v in old], axis=1
    )
    pairs = []
    for _ in range(min(len(new), len(old))):
        row, column = np.unravel_index(alike.argmax(), alike.shape)
        pairs.append((new[row], old[column], float(alike[row, column])))
        alike[row], alike[:, column] = -1, -1
    return pairs


def _anchors(
    occasion: Occasion, alike: dict[Scope, float], vectors: Vectors
) -> dict[Scope | None, float]:
    """The chance of each earlier situation being this one; None stands for a new situation."""
    in_view = labels(occasion)

    def shortlisted(scope: Scope) -> float:
        return alike[scope] + len(in_view.keys() & scope.labels) / max(len(in_view), 1)

    log_odds: dict[Scope | None, float] = {None: 0.0}
    for scope in sorted(alike, key=shortlisted, reverse=True)[:CANDIDATES]:
        options_alike = 1.0
        if in_view and scope.labels:
            matches = [similarity for _, _, similarity in heirs(in_view, scope.labels, vectors)]
            matches += [1.0] * len(in_view.keys() & scope.labels)
            sizes = len(in_view), len(labels(scope.occasion))
            unpaired = 1 - min(sizes) / max(sizes)
            options_alike = sum(matches) / len(matches) - UNPAIRED * unpaired
        log_odds[scope] = REQUEST_WEIGHT * alike[scope] + OPTIONS_WEIGHT * options_alike - THRESHOLD
    total = sum(math.exp(x) for x in log_odds.values())
    return {scope: math.exp(x) / total for scope, x in log_odds.items()}


def _agreement(memory: Memory, scopes: list[Scope]) -> dict[Scope, float]:
    """For each scope, the log of how much better one shared taste predicts it than its own."""
    if len(scopes) < 2:
        return dict.fromkeys(scopes, 0.0)
    entries = Circle(1.0, scopes).entries
    fits = memory.follow([entry.step for entry in entries]).fits
    shared = dict(zip((entry.tick for entry in entries), fits, strict=True))
    agreement: dict[Scope, float] = defaultdict(float)
    for scope in scopes:
        alone = memory.follow([entry.step for entry in scope.entries]).fits
        agreement[scope] = sum(shared[entry.tick] for entry in scope.entries) - sum(alone)
    return agreement
