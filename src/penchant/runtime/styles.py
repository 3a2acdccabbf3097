"""The methods for how a person wants things written."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from anyio import to_thread

from penchant.beliefs.standards import Held
from penchant.domain.checks import MAX_MATERIAL, checked_text
from penchant.domain.evidence import Evidence, Source, Standard
from penchant.domain.turns import Verdict
from penchant.domain.words import folded
from penchant.errors import ConflictError, InvalidInputError, NotFoundError
from penchant.pipeline.recall import rubric_for
from penchant.rubrics import samples
from penchant.rubrics.criteria import Criterion, criterion, opposed, standard
from penchant.rubrics.marking import marked
from penchant.rubrics.parsing import parse
from penchant.rubrics.tuning.loading import BASE_MODEL, trainers
from penchant.rubrics.tuning.pairs import revision_pairs
from penchant.runtime import arguments
from penchant.runtime.arguments import Context
from penchant.runtime.bridge import blocking
from penchant.runtime.engine import Methods

MOST_ADDED = 50

Named = Iterable[Criterion | str] | Criterion | str | None


class Styles(Methods):
    async def alearn_style(
        self,
        user: str,
        texts: Iterable[str],
        rivals: Iterable[str] | None = None,
        *,
        context: Context = None,
        proposals: Iterable[str] = (),
        self_validation: bool = True,
        margin: bool = True,
    ) -> list[Criterion]:
        """Learn criteria from the person's own texts, in place of any learned so before.

        Args:
            rivals: Texts that are not theirs; else a built-in reference. No text is stored.
            proposals: More criteria to try, beside Penchant's own.
            self_validation, margin: PARL's two steps, to turn off in an ablation.
        """
        where, more = arguments.context_of(context), arguments.sentences(proposals, "criterion")
        own = await to_thread.run_sync(samples.usable, texts, "the person's")
        others = await to_thread.run_sync(
            samples.reference if rivals is None else partial(samples.usable, rivals, "the rivals'")
        )
        async with self._user_lock(user):
            found = await samples.induce(
                own,
                others,
                more,
                context=where,
                known=(await self._services.people.load(user)).memory.standards,
                critic=self._services.critic,
                embedder=self._services.embedder,
                self_validation=self_validation,
                margin=margin,
            )
            return await self._note(user, "samples", f"({len(own)} of their texts)", found)

    async def arubric(self, user: str, *, context: Context = None) -> list[Criterion]:
        """The criteria that hold in this context, those that the person added first."""
        async with self._user_lock(user):
            return [*map(criterion, await self._held(user, arguments.context_of(context)))]

    async def aedit_rubric(
        self, user: str, *, add: Named = None, remove: Named = None, context: Context = None
    ) -> list[Criterion]:
        """Add sentences, which then stay; remove criteria, by id or text, which never return."""
        where, added, removed = arguments.context_of(context), _texts(add), _texts(remove)
        if not added and not removed:
            raise InvalidInputError("There is nothing to change. Pass add or remove.")
        async with self._user_lock(user):
            held = await self._held(user, where)
            new = [standard(text, where, 1.0) for text in added]
            gone = [_find(name, held) for name in removed] + [*_displaced(new, held)]
            if sum(one.pinned for one in held) + len(new) - len(gone) > MOST_ADDED:
                raise InvalidInputError(f"A rubric holds at most {MOST_ADDED} added criteria.")
            changes = (*(opposed(one, where, 1.0) for one in gone), *new)
            return await self._note(user, "rubric", "(edited their rubric)", changes)

    async def ascore(self, user: str, text: str, *, context: Context = None) -> Verdict:
        """Mark a text against the person's rubric."""
        checked_text(text, "text", MAX_MATERIAL)
        if not (criteria := await self.arubric(user, context=context)):
            raise NotFoundError(
                "This person has no rubric in this context. Call learn_style() or edit_rubric()."
            )
        if not self._services.critic and not any(one.counted for one in criteria):
            raise InvalidInputError("These criteria need a chat model to mark them. Pass model=.")
        confidences = {one.text: one.confidence for one in criteria}
        return await marked(text, confidences, self._services.critic)

    async def apairs(self, user: str) -> list[dict[str, Any]]:
        """Each draft that the person edited, with their last version, in TRL's format."""
        async with self._user_lock(user):
            person = await self._services.people.load(user)
            return revision_pairs(await self._services.ledger.turns(user), person.memory)

    async def atrain_adapter(
        self, user: str, *, base: str = BASE_MODEL, epochs: int | None = None
    ) -> Path:
        """Train a LoRA adapter on `pairs`. It writes with `use_adapters`, or no chat model."""
        key, pairs = await self._services.ledger.key(user), await self.apairs(user)
        if key is None or not pairs:
            raise NotFoundError("This person has edited no draft, so there is nothing to train on.")
        with tempfile.TemporaryDirectory(prefix="penchant-") as scratch:
            await to_thread.run_sync(
                lambda: trainers().train_adapter(pairs, base, Path(scratch), epochs)
            )
            async with self._user_lock(user, wait=0):
                if await self._services.ledger.key(user) != key:
                    raise ConflictError("Something of theirs was forgotten meanwhile. Train again.")
                return await self._services.adapters.install(key, Path(scratch))

    learn_style = blocking(alearn_style)
    rubric = blocking(arubric)
    edit_rubric = blocking(aedit_rubric)
    score = blocking(ascore)
    pairs = blocking(apairs)
    train_adapter = blocking(atrain_adapter)

    async def _held(self, user: str, context: str) -> list[Held]:
        return await rubric_for(await self._services.people.load(user), context, self._services)

    async def _note(
        self, user: str, source: Source, act: str, standards: tuple[Standard, ...]
    ) -> list[Criterion]:
        now, name = self._services.clock(), arguments.new_id(None)
        await self._runner.learn(
            user, Evidence(id=name, at=now, source=source, text=act, standards=standards)
        )
        return [*map(criterion, await self._held(user, standards[0].context))]


def _texts(given: Named) -> tuple[str, ...]:
    if isinstance(given, Criterion):
        given = [given]
    if isinstance(given, list | tuple | set):
        given = [one.text if isinstance(one, Criterion) else one for one in given]
    return arguments.sentences(given, "criterion")


def _find(name: str, held: Sequence[Held]) -> Standard:
    meant = standard(name, "")
    for one in held:
        same = (one.standard.matter, one.standard.side) == (meant.matter, meant.side)
        if same or name == one.id or folded(name) == folded(one.standard.text):
            return one.standard
    raise NotFoundError(f"The rubric has no criterion {name!r}. List them with rubric().")


def _displaced(new: Sequence[Standard], held: Sequence[Held]) -> Iterator[Standard]:
    """What the person added earlier, and cannot be kept together with what they add now."""
    rules = [rule for one in new if (rule := parse(one.text))]
    for one in held:
        if one.pinned and (old := parse(one.standard.text)) and any(map(old.contradicts, rules)):
            yield one.standard
