"""Which of a person's preferences bear on a text."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from itertools import islice

import numpy as np

from penchant.beliefs.memory import Memory
from penchant.beliefs.preferences import merged, preferences
from penchant.beliefs.situations import Situation
from penchant.beliefs.statements import preference_id
from penchant.domain.evidence import Claim, Stance
from penchant.domain.preferences import Preference
from penchant.domain.vectors import Vector, Vectors

MANNER = (
    "the length and detail of replies and explanations",
    "the format of an answer: lists, tables, markdown",
    "the tone of voice and wording of replies",
    "the language and spelling to write in",
    "units of measurement and date formats",
    "how to address me, what name to call me",
)
"""A taste in how to be answered bears on every text, though it is like none of them."""
ABOUT_MANNER = 0.25
RELEVANT, NEEDED = 0.15, 0.25
"""A taste is recalled if it is this like the text, or if the requests that need it are."""
SIMILAR_REQUEST = 0.3
"""Any two requests are somewhat alike in form, so they must be more alike to count."""
SIDES = 4
SITUATIONS_OPENED = 3
INSTRUCTIONS_RECALLED = 12

Needs = Callable[[Vector], Vector]
"""From the vectors of remembered sentences to those of the requests that would need them."""


class RecallIndex:
    """A person's preferences as they stand, laid out to be searched. A new memory needs a new one.

    `find` reads nothing that changes, so it needs no lock.
    """

    def __init__(self, memory: Memory, vectors: Vectors, now: float, needs: Needs) -> None:
        self._made, self._memory, books = now, memory, memory.statements
        latest = [said[-1] for said in (*books.tastes.values(), *books.limits.values())]
        latest += [said[-1] for said in books.told.values()]
        self._stated: dict[str, list[Preference]] = defaultdict(list)
        stated = preferences(memory, vectors, now, ())
        self.tastes = [one for one in stated if not one.stance.firm]
        self._instructions = [one for one in self.tastes if one.stance is Stance.INSTRUCTION]
        for one in (one for one in self.tastes if one.stance is not Stance.INSTRUCTION):
            for evidence_id in one.evidence_ids:
                self._stated[evidence_id].append(one)
        self._limits = [one for one in stated if one.stance.firm]
        self._said = [
            (
                evidence.id,
                [p for p in self._stated.get(evidence.id, ()) if p.value == claim.subject],
            )
            for claim, evidence in latest
        ]
        self._situations = list(memory.learner.situations)
        self._said_in = {
            name: situation for situation in self._situations for name in situation.own.evidence
        }
        self._inferred: dict[Situation, list[Preference]] = {}

        texts = [words for claim, _ in latest for words in _sides(claim, books.predecessors)]
        texts += [situation.occasion.wording for situation in self._situations]
        rows = {text: row for row, text in enumerate(dict.fromkeys([*MANNER, *texts]))}
        self._matrix = np.concatenate([*map(vectors.__getitem__, rows)]).reshape(len(rows), -1)
        places = np.array([rows[text] for text in texts], int)
        self._sides, self._wordings = np.split(places, [SIDES * len(latest)])
        self._by_side = self._sides.reshape(-1, SIDES).T.copy()
        manner = (self._matrix @ self._matrix[: len(MANNER)].T).max(axis=1)[self._sides[1::SIDES]]
        self._manner = manner * (manner > ABOUT_MANNER)

        # A fact is seldom worded like the requests that need it.
        self._facts = [
            row
            for row, (claim, evidence) in enumerate(latest)
            if claim.stance is Stance.FACT or evidence.source == "note"
        ]
        own, earlier = (self._sides[side::SIDES][self._facts] for side in (0, SIDES - 1))
        self._fact_needs = np.stack([needs(self._matrix[own]), needs(self._matrix[earlier])])
        self._taste_needs = needs(self._matrix[self._sides[1::SIDES]])
        self._instruction_needs = needs(
            self._matrix[[rows[one.value] for one in self._instructions]]
        )

    def _instructions_for(self, query: Vector) -> list[Preference]:
        """Whether one applies is for the host's model to see, so only a surplus is left out."""
        if len(self._instructions) < 2:
            return self._instructions
        best = np.argsort(-(self._instruction_needs @ query), kind="stable")[:INSTRUCTIONS_RECALLED]
        return [self._instructions[row] for row in best.tolist()]

    def find(
        self, query: Vector, most: int, cited: Collection[str] = (), vectors: Vectors | None = None
    ) -> list[Preference] | None:
        """The limits, instructions and at most `most` others. `cited` is known to bear on it.

        What choices imply is worked out on first need, which takes `vectors` and the person's
        lock. Without them, the result is then None.
        """
        alike = self._matrix @ query
        scores = np.maximum(alike[self._by_side].max(axis=0), self._manner)
        scores = np.maximum(scores, self._taste_needs @ query + RELEVANT - NEEDED)
        if self._facts:
            # A fact is relevant if this request needs it more than an average request does.
            scores[self._facts] = RELEVANT + (self._fact_needs @ query).max(axis=0)
        found = [(1.0, one) for name in cited for one in self._stated.get(name, ())]
        near = {self._said_in[name]: 1.0 for name in cited if name in self._said_in}
        rows = (-scores).argsort()[: 2 * most + len(self._limits) + len(self._instructions)]
        for row, score in zip(rows.tolist(), scores[rows].tolist(), strict=True):
            name, stated = self._said[row]
            if score > RELEVANT:
                found += [(score, one) for one in stated]
                if score > SIMILAR_REQUEST and name in self._said_in:
                    near.setdefault(self._said_in[name], score)
        for situation, score in zip(self._situations, alike[self._wordings].tolist(), strict=True):
            if score > max(SIMILAR_REQUEST, near.get(situation, 0)):
                near[situation] = score
        for situation in heapq.nlargest(SITUATIONS_OPENED, near, key=near.__getitem__):
            if situation not in self._inferred:
                if vectors is None:
                    return None
                implied = preferences(self._memory, vectors, self._made, [situation], ())
                self._inferred[situation] = implied
            found += [(near[situation], one) for one in self._inferred[situation]]
        by_id: dict[str, list[Preference]] = defaultdict(list)
        for _, one in sorted(found, key=lambda pair: -pair[0]):
            by_id[one.id].append(one)
        best = (merged(same, self._memory) for same in by_id.values())
        return [*self._limits, *self._instructions_for(query), *islice(best, most)]


def _sides(claim: Claim, predecessors: Mapping[str, Claim]) -> tuple[str, str, str, str]:
    """The texts by which a claim can be like another. It is needed where its predecessor was."""
    whole = claim.subject if claim.value else claim.sentence
    earlier = predecessors.get(preference_id(claim), claim) if predecessors else claim
    return claim.subject, whole, claim.when or whole, earlier.subject
