"""Which of a person's preferences bear on a text."""

import heapq
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from penchant.beliefs.evidence import Claim
from penchant.beliefs.memory import Memory, Scope
from penchant.beliefs.preferences import Preference, preferences
from penchant.beliefs.statements import Said, Topic
from penchant.beliefs.vectors import Vector, Vectors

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
RELEVANT = 0.15
SIMILAR_REQUEST = 0.3
"""Any two requests are somewhat alike in form, so they must be more alike to count."""
SCOPES_OPENED = 3


def relevant(
    memory: Memory, text: str, vectors: Vectors, now: float, most: int, cited: Collection[str] = ()
) -> list[Preference]:
    """Every hard limit, then at most `most` others. `cited` names evidence known to bear on it."""
    books, query = memory.statements, vectors[text]
    stated = [(t, said[-1]) for book in (books.tastes, books.limits) for t, said in book.items()]
    scores: dict[str, float] = defaultdict(float, dict.fromkeys(cited, 1.0))
    bearing = []
    for (topic, (claim, evidence)), score in zip(
        stated, _scores(stated, query, vectors), strict=True
    ):
        if (score := 1.0 if evidence.id in cited else score) > RELEVANT or claim.stance.firm:
            scores[evidence.id] = max(score, scores[evidence.id])
            bearing.append((score, topic.subject))
    subjects = {subject for _, subject in heapq.nlargest(2 * most, bearing)}
    subjects |= {topic.subject for topic in books.limits}

    def nearness(scope: Scope) -> float:
        said_here = (scores.get(entry.evidence.id, 0.0) for entry in scope.entries)
        return max(float(vectors[scope.occasion.wording] @ query), *said_here)

    near = {scope: score for scope in memory.scopes if (score := nearness(scope)) > SIMILAR_REQUEST}
    opened = heapq.nlargest(SCOPES_OPENED, near, key=near.__getitem__)
    for scope in reversed(opened):
        scores |= {entry.evidence.id: near[scope] for entry in scope.entries}
    found = preferences(memory, vectors, now, [scope.occasion for scope in opened], subjects)
    found.sort(key=lambda one: max(map(scores.__getitem__, one.evidence_ids)), reverse=True)
    return [p for p in found if p.stance.firm] + [p for p in found if not p.stance.firm][:most]


def _scores(stated: list[tuple[Topic, Said]], query: Vector, vectors: Vectors) -> list[float]:
    if not stated:
        return []
    sides = np.array([[vectors[words] for words in _sides(said.claim)] for _, said in stated])
    manner = (sides[:, 1] @ np.stack([vectors[one] for one in MANNER], axis=1)).max(axis=1)
    return list(np.maximum((sides @ query).max(axis=1), manner * (manner > ABOUT_MANNER)))


def _sides(claim: Claim) -> tuple[str, str, str]:
    """The texts by which a claim can be like another text."""
    whole = claim.subject if claim.value else claim.sentence
    return claim.subject, whole, claim.when or whole
