"""All that is believed of one person, as a function of their evidence."""

import math
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from penchant.beliefs.learner import Learner
from penchant.beliefs.standards import Standards
from penchant.beliefs.statements import Statements
from penchant.domain.evidence import FEEDBACK, IN_ORDER, Evidence, Occasion
from penchant.domain.options import Value
from penchant.domain.preferences import Preference
from penchant.domain.vectors import Vectors
from penchant.domain.words import stems

Resume = Callable[[list[Evidence]], tuple[Learner, int]]
"""Gives a learner that has taken in the start of the evidence, and how much of it."""


class Memory:
    """The order in which evidence arrives makes no difference."""

    def __init__(self) -> None:
        self.evidence: dict[str, Evidence] = {}
        self.in_order: list[Evidence] = []
        self.statements, self.standards, self.learner = Statements(), Standards(), Learner()
        self.spoken_of: set[Value] = set()
        self.by_turn: dict[str | None, list[Evidence]] = defaultdict(list)
        self.answers_and_misses: dict[tuple[str, ...], list[Evidence]] = defaultdict(list)
        """By the stems of the request, in order."""
        self.chosen_at: dict[str, float] = {}
        """When each label was last chosen."""
        self.listed: dict[object, tuple[object, Preference]] = {}
        """For `preferences` to keep what it has made of each topic."""
        self.next_end = math.inf
        """The first time at which a claim in force ends."""
        self._now = 0.0
        self._last_of_form: dict[object, Evidence] = {}

    @property
    def latest(self) -> float:
        return self.in_order[-1].at if self.in_order else 0.0

    def extend(
        self, new: Iterable[Evidence], vectors: Vectors, resume: Resume | None = None
    ) -> None:
        """`vectors` has the wording of each request, and each label."""
        fresh = {one.id: one for one in new if one.id not in self.evidence}
        if not (pending := sorted(fresh.values(), key=IN_ORDER)):
            return
        count, replaced = len(self.in_order), [*self._replaced_by(pending)]
        first = bisect_left(self.in_order, min(map(IN_ORDER, pending + replaced)), key=IN_ORDER)
        for one in pending:
            self._index(one)
        late = self.in_order[count:] != pending
        if late or any(one.claims or one.standards for one in replaced):
            self._restate()
        else:
            for one in pending:
                self._state(self._standing(one))
        if count - first > len(self.learner.journal):
            self.learner, first, count = Learner(), 0, 0
        for _ in range(count - first):
            self.learner.journal.undo()
        if resume and not first:
            self.learner, first = resume(self.standing())
        for one in self.in_order[first:]:
            self.learner.add(self._standing(one), vectors)

    def standing(self) -> list[Evidence]:
        """All the evidence in order, as the learner has taken it in."""
        return [*map(self._standing, self.in_order)]

    def expire(self, now: float) -> None:
        """Take back the claims that have ended by `now`. What they had replaced holds again."""
        self._now = max(self._now, now)
        if self.next_end <= now:
            self._restate()

    def values_met(self, occasion: Occasion) -> list[Value]:
        """What the person has been shown, or has spoken of, in options of these kinds."""
        situations = self.learner.situations.touched_by(occasion)
        return [value for one in situations for value in one.shared.posterior.columns]

    def _index(self, evidence: Evidence) -> None:
        self.evidence[evidence.id] = evidence
        insort(self.in_order, evidence, key=IN_ORDER)
        self.by_turn[evidence.turn_id].append(evidence)
        self.spoken_of.update(claim.value for claim in evidence.claims if claim.value)
        if evidence.occasion and (evidence.source == "answer" or evidence.accepted is False):
            request = stems(evidence.occasion.request)
            insort(self.answers_and_misses[request], evidence, key=IN_ORDER)
        if best := evidence.best:
            self.chosen_at[best.label] = max(evidence.at, self.chosen_at.get(best.label, 0))

    def _replaced_by(self, pending: list[Evidence]) -> Iterable[Evidence]:
        for one in (one for one in pending if _form(one)):
            if (rival := self._last_of_form.setdefault(_form(one), one)) is not one:
                earlier, self._last_of_form[_form(one)] = sorted((one, rival), key=IN_ORDER)
                yield earlier

    def _restate(self) -> None:
        self.statements, self.standards, self.next_end = Statements(), Standards(), math.inf
        for one in self.in_order:
            self._state(self._standing(one))

    def _state(self, evidence: Evidence) -> None:
        self.standards.add(evidence)
        if ends := [claim.until for claim in evidence.claims if claim.until]:
            self.next_end = min([self.next_end, *(end for end in ends if end > self._now)])
            claims = (c for c in evidence.claims if not c.until or c.until > self._now)
            evidence = replace(evidence, claims=tuple(claims))
        self.statements.add(evidence)

    def _standing(self, evidence: Evidence) -> Evidence:
        """Of feedback that was replaced, only the limits and facts are left."""
        if self._last_of_form.get(_form(evidence), evidence) is evidence:
            return evidence
        claims = evidence.claims
        firm = tuple(
            c for c in claims if c.stance.firm or c.stance.verbatim or c.stance == "lifted"
        )
        return replace(evidence, occasion=None, claims=firm, standards=())


def _form(evidence: Evidence) -> tuple[str | None, str] | None:
    """Later feedback of the same form on a turn replaces the earlier, as a later sample does."""
    if evidence.source == "samples" and evidence.standards:
        return evidence.standards[0].context, evidence.source
    return (evidence.turn_id, evidence.source) if evidence.source in FEEDBACK else None
