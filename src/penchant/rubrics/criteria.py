"""Criteria as people see them, and as standards in the evidence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from penchant.beliefs.standards import Held, Standards
from penchant.domain.evidence import Standard
from penchant.domain.words import stems
from penchant.language.embedder import Embedder
from penchant.rubrics.comments import rule_of
from penchant.rubrics.measures import WORDING
from penchant.rubrics.parsing import parse

OPEN = "open: "
"""The `matter` of a criterion starts with this if only a chat model can mark it."""
SOURCES = {"samples": "texts", "rubric": "added", "words": "comment"}


@dataclass(frozen=True, kw_only=True)
class Criterion:
    id: str
    text: str
    counted: bool
    """It is marked here, by code or a local model. Any other needs a chat model."""
    source: str
    """Where it last came from: added, texts, comment, edit, plan or others."""
    context: str | None
    confidence: float

    def __str__(self) -> str:
        return self.text


def criterion(held: Held) -> Criterion:
    source = held.evidence[-1].source if held.evidence else "others"
    return Criterion(
        id=held.id,
        text=held.standard.text,
        counted=not held.standard.matter.startswith(OPEN),
        source=SOURCES.get(source, source),
        context=held.standard.context or None,
        confidence=round(held.confidence, 3),
    )


def standard(text: str, context: str, sure: float = 0.9) -> Standard:
    rule, text = rule_of(text), " ".join(text.split())
    matter, side = (rule.matter, rule.side) if rule else (OPEN + " ".join(stems(text)), "")
    return Standard(text=text, matter=matter, side=side, context=context, sure=sure)


def opposed(held: Standard, context: str, sure: float) -> Standard:
    return replace(held, context=context, sure=sure, against=True)


def not_removed(texts: Iterable[str], removed: Iterable[Standard]) -> Iterator[str]:
    """Those of the counted criteria that are not one that the person took out, in other form."""
    barred = [rule for one in removed if (rule := parse(one.text))]
    for text in texts:
        rule = parse(text)
        if rule is None or not any(
            (one.measure, one.side) == (rule.measure, rule.side)
            and (one.measure != WORDING or 2 * len({*one.words} & {*rule.words}) > len(rule.words))
            for one in barred
        ):
            yield text


async def reconciled(
    proposed: Sequence[str], known: Standards, context: str, embedder: Embedder
) -> list[Standard]:
    """A model's criteria, less those that the person removed. A paraphrase joins its original."""
    removed = list(known.removed(context).values())
    held = [one.standard for one in known.rubric(context)]
    earlier = [one for one in (*removed, *held) if not parse(one.text)]
    fresh = [standard(text, context, 0.8) for text in not_removed(proposed, removed)]
    vectors = await embedder.embed(one.text for one in (*fresh, *earlier) if not parse(one.text))
    kept: dict[str, Standard] = {}
    for one in fresh:
        if not parse(one.text):
            least = embedder.cutoffs.same_criterion
            twins = (o for o in earlier if vectors[o.text] @ vectors[one.text] > least)
            if (twin := next(twins, one)).against:
                continue
            earlier.append(one := replace(one, matter=twin.matter, side=twin.side))
        kept.setdefault(one.matter, one)
    return list(kept.values())
