"""PARL's setting (arXiv 2605.31545): tell a person's unseen texts from other people's."""

import random
from collections import defaultdict
from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel, Field

from penchant import InvalidInputError
from penchant.simulators.agents.base import Agent
from penchant.simulators.files import load_lines
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.users.editor import Editor, meet
from penchant.simulators.users.mails import Errand, draft

FOLDS, MOST_RIVALS = 3, 200
STEPS = {
    "both": (True, True),
    "self-validation only": (True, False),
    "margin only": (False, True),
    "neither": (False, False),
}


class Passage(BaseModel):
    author: str
    text: str
    book: str | None = None


def read_authors(path: Path) -> dict[str, list[Passage]]:
    authors = defaultdict(list)
    for passage in load_lines(path, Passage):
        authors[passage.author.strip().casefold()].append(passage)
    if len(authors) < 2:
        raise InvalidInputError(f"{path} must hold texts by two authors or more.")
    return dict(sorted(authors.items()))


class Style(Benchmark):
    """Learn each author's style from two thirds of their books, and find the rest among others."""

    name = "style"
    has_curve = False

    data: Path | None = Field(None, description="JSON lines with author, text and perhaps book.")
    rivals: Literal["others", "reference"] = Field("others", description="What to learn against.")
    ablations: bool = Field(True, description="Also run without PARL's two steps.")

    @cached_property
    def folds(self) -> dict[str, list[list[str]]]:
        """Each author's texts in three parts. A book is in one, unless there are too few books."""
        folds = {}
        for author, passages in (read_authors(self.data) if self.data else self._made()).items():
            books = sorted({str(passage.book) for passage in passages})
            folds[author] = parts = [list[str]() for _ in range(FOLDS)]
            for at, one in enumerate(passages):
                parts[(books.index(str(one.book)) if len(books) >= FOLDS else at) % FOLDS].append(
                    one.text
                )
        return folds

    def count(self) -> int:
        return len(list(self.folds)[: self.users])

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        author = list(self.folds)[number]
        for fold in range(FOLDS):
            for group in list(STEPS)[: None if self.ablations else 1]:
                episode = Episode(person=author, phase="test", lap=fold + 1, group=group)
                with episode.attempt(auc=0, own_pass_all=0):
                    await self._test(episode, fold, stage.agent)
                yield episode

    def headline(self) -> list[Figure]:
        return [
            Figure("AUC", "auc", (("chance", "chance"),), is_share=False),
            Figure("own texts that pass all", "own_pass_all", (("rivals'", "rivals_pass_all"),)),
        ]

    def score(self, tally: Tally) -> dict[str, Any]:
        steps = {group: tally.means(group=group) for group in tally.by("group", "auc")}
        return {**steps["both"], "chance": 0.5, "steps": steps}

    async def _test(self, episode: Episode, fold: int, agent: Agent) -> None:
        rng, user = random.Random(f"{self.seed} {fold}"), f"{episode.person} {fold} {episode.group}"

        def texts(*, own: bool, held_out: bool) -> list[str]:
            found = [
                text
                for author, parts in self.folds.items()
                for at, part in enumerate(parts)
                for text in part
                if (author == episode.person, at == fold) == (own, held_out) and text.strip()
            ]
            return found if own or len(found) <= MOST_RIVALS else rng.sample(found, MOST_RIVALS)

        validation, margin = STEPS[episode.group]
        rivals = texts(own=False, held_out=False) if self.rivals == "others" else None
        learnt = texts(own=True, held_out=False)
        await agent.read_texts(user, learnt, rivals, self_validation=validation, margin=margin)
        tested = texts(own=True, held_out=True)
        own = [await agent.likeness(user, text) for text in tested]
        others = [await agent.likeness(user, text) for text in texts(own=False, held_out=True)]
        await agent.leave(user)
        auc = fmean((a.score > b.score) + (a.score == b.score) / 2 for a in own for b in others)
        if failing := [text for text, one in zip(tested, own, strict=True) if not one.passed]:
            episode.answer = "Each of their unseen texts passes."
            episode.missed = f"{len(failing)} of {len(own)} fail, such as: {failing[0][:300]}"
        episode.measures = {
            "auc": auc,
            "own_pass_all": fmean(one.passed for one in own),
            "rivals_pass_all": fmean(one.passed for one in others),
            "criteria": own[0].criteria,
        }

    def _made(self) -> dict[str, list[Passage]]:
        rng = random.Random(self.seed)
        editors = {f"writer-{n + 1}": Editor(rng) for n in range(max(self.users or 6, 2))}
        return {
            name: [
                Passage(author=name, text=meet(editor.standards, draft(Errand.draw(rng), rng)))
                for _ in range(24)
            ]
            for name, editor in editors.items()
        }
