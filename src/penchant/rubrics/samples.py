"""A rubric from a person's own texts, against texts that are not theirs."""

import asyncio
import json
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice

import numpy as np
from anyio import to_thread

from penchant.beliefs.standards import Standards
from penchant.domain.checks import MAX_MATERIAL, MAX_TEXTS, checked_text
from penchant.domain.evidence import Standard
from penchant.errors import InvalidInputError
from penchant.language.embedder import Embedder
from penchant.rubrics.criteria import not_removed, reconciled, standard
from penchant.rubrics.critic import Critic
from penchant.rubrics.parsing import parse
from penchant.rubrics.proposals import Candidate, propose
from penchant.rubrics.prose import Prose
from penchant.rubrics.selection import select

FEWEST_TEXTS, FEWEST_WORDS = 3, 30
MOST_CHARACTERS = 5_000_000
COMPARED = 250
"""Each of their texts meets each rival, so of more than this many a sample is used."""
MARKED_BY_MODEL = 10
"""The model marks this many of their texts, and as many rivals, a call for each."""


def usable(texts: Iterable[str], whose: str) -> list[Prose]:
    """The different texts that have words of the writer's own."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise InvalidInputError(f"Pass {whose} texts as a list of strings.")
    given = list(islice(texts, MAX_TEXTS + 1))
    kept = [
        checked_text(one, "text", MAX_MATERIAL)
        for one in given
        if not isinstance(one, str) or one.strip()
    ]
    if len(given) > MAX_TEXTS or sum(map(len, kept)) > MOST_CHARACTERS:
        raise InvalidInputError(
            f"The limit is {MAX_TEXTS:,} of {whose} texts and {MOST_CHARACTERS:,} characters."
        )
    found = list({prose.text: prose for prose in map(Prose, kept) if prose.words}.values())
    words = sum(len(prose.words) for prose in found)
    if len(found) < FEWEST_TEXTS or words < FEWEST_WORDS:
        raise InvalidInputError(
            f"Too few of {whose} texts: it takes at least {FEWEST_TEXTS} different ones, with "
            f"{FEWEST_WORDS} words in all, and there are {len(found)}, with {words}. Empty texts "
            "and quoted mail do not count."
        )
    return found


@cache
def reference() -> list[Prose]:
    return [*map(Prose, json.loads(files(__package__).joinpath("reference.json").read_bytes()))]


async def induce(
    own: Sequence[Prose],
    rivals: Sequence[Prose],
    suggested: Sequence[str],
    *,
    context: str,
    known: Standards,
    critic: Critic | None,
    embedder: Embedder,
    **steps: bool,
) -> tuple[Standard, ...]:
    own, rivals = _spread(own, COMPARED), _spread(rivals, COMPARED)
    candidates = await to_thread.run_sync(lambda: [*propose(own, rivals)])
    allowed = set(not_removed((one.text for one in candidates), known.removed(context).values()))
    candidates = [one for one in candidates if one.text in allowed]
    latest = [one.text for one in own[-MARKED_BY_MODEL:]]
    sentences = [*suggested, *(await critic.propose(latest) if critic else ())]
    if others := await reconciled(sentences, known, context, embedder):
        candidates += await _marked(others, own, rivals, critic)
    if not (chosen := await to_thread.run_sync(lambda: select(candidates, len(own), **steps))):
        raise InvalidInputError(
            "Nothing holds across these texts and sets them apart from the rivals. Give more "
            "texts, or texts of one sort."
        )
    return tuple(standard(one.text, context) for one in chosen)


async def _marked(
    proposed: Sequence[Standard],
    own: Sequence[Prose],
    rivals: Sequence[Prose],
    critic: Critic | None,
) -> list[Candidate]:
    rules = {one: parse(one.text) for one in proposed}
    found = [
        Candidate(one.text, one.matter, np.array([rule.mark(text) for text in (*own, *rivals)]))
        for one, rule in rules.items()
        if rule
    ]
    if critic is None or not (uncounted := [one.text for one, rule in rules.items() if not rule]):
        return found

    async def marks(texts: Sequence[Prose]) -> list[list[bool]]:
        """Texts that the model does not see take the marks of those that it does, in turn."""
        seen = _spread(texts, MARKED_BY_MODEL)
        replies = await asyncio.gather(*(critic.mark(one.text, uncounted) for one in seen))
        return [[replies[at % len(seen)][one] for one in uncounted] for at in range(len(texts))]

    table = np.array(await marks(own) + await marks(rivals), float)
    return found + [
        Candidate(text, text, column) for text, column in zip(uncounted, table.T, strict=True)
    ]


def _spread(texts: Sequence[Prose], most: int) -> list[Prose]:
    return [texts[at * len(texts) // most] for at in range(most)] if len(texts) > most else [*texts]
