"""TAHI (arXiv 2609.04141): what a reaction to a draft shows of how a person wants it written."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from anyio import to_thread

from penchant.beliefs.standards import PROCEDURE, Held, Standards
from penchant.domain.evidence import Evidence, Stance, Standard
from penchant.domain.turns import TurnRecord
from penchant.domain.words import stems
from penchant.language.embedder import Embedder
from penchant.rubrics import edits
from penchant.rubrics.comments import remarks
from penchant.rubrics.criteria import opposed, reconciled, standard
from penchant.rubrics.critic import Critic
from penchant.rubrics.measures import AVERAGES, TOTALS, amount
from penchant.rubrics.parsing import parse
from penchant.rubrics.prose import Prose, words_of
from penchant.rubrics.rules import Rule, rounded

SAID, REVERSED, LEFT_IN, ACCEPTED = 0.97, 0.9, 0.75, 0.55
"""How sure a comment is; and against a criterion, an edit that breaks it, an edit that leaves it
broken, and a thumb up."""
SUSPECTED = 0.25
LEEWAY = 1.35
"""A text this near to a learned bound moves the bound. One further off contradicts it."""
ASIDE_WORDS, COMMENT_WORDS = 6, 30
SHOWN = 4_000


def comments_on(text: str, turn: TurnRecord) -> bool:
    """Whether a message is little else than a complaint about the form of what was written."""
    draft = Prose(turn.text or "")
    is_short = len(text.split()) <= COMMENT_WORDS
    found = remarks(text, draft, is_feedback=False) if turn.text and is_short else []
    ruled = [(one.words, one.rule) for one in found if one.rule]
    rest = len(words_of(text)) - sum(len(words_of(words)) for words, _ in ruled)
    return rest <= ASIDE_WORDS and any(rule.mark(draft) < 0.5 for _, rule in ruled)


async def standards_in(
    event: Evidence, turn: TurnRecord, known: Standards, critic: Critic | None, embedder: Embedder
) -> tuple[Standard, ...]:
    context = turn.occasion.context
    found = await to_thread.run_sync(_counted, event, turn, known.rubric(context, SUSPECTED))
    steps: Sequence[str] = event.text.splitlines() if event.text and event.source == "plan" else ()
    sure = 1.0
    if critic and event.text and event.text != turn.text:
        held = {h.standard.text: h for h in known.rubric(context) if not parse(h.standard.text)}
        drawn = await critic.draw(
            list(held),
            request=turn.occasion.wording,
            draft=(turn.text or "")[:SHOWN],
            plan=turn.plan,
            removed=[one.text for one in known.removed(context).values()][-20:],
            **{f"their_{event.source}": event.text[:SHOWN]},
        )
        new = await reconciled(drawn.new, known, context, embedder)
        dropped = [opposed(held[text].standard, context, REVERSED) for text in drawn.dropped]
        for one in (*new, *dropped):
            found += [one] * all(one.matter != other.matter for other in found)
        steps, sure = (steps, sure) if steps else (drawn.steps, 0.8)
    if steps:
        task = " ".join(stems(turn.occasion.request))[:200]
        text = "\n".join(" ".join(step.split()) for step in steps)
        found.append(Standard(text=text, matter=PROCEDURE, side=task, context=context, sure=sure))
    return tuple(found)


def _counted(event: Evidence, turn: TurnRecord, suspected: Sequence[Held]) -> list[Standard]:
    context, draft, text = turn.occasion.context, Prose(turn.text or ""), event.text or ""
    if event.source in ("words", "plan"):
        # Words that the reader has kept as an instruction or a limit are in later prompts already.
        stated = (c.stance.firm or c.stance is Stance.INSTRUCTION for c in event.claims)
        kept = event.source == "plan" or any(stated)
        said = (one for one in remarks(text, draft) if one.rule or not kept)
        return [standard(one.criterion, context, SAID) for one in said]
    if not turn.text or not (event.accepted or event.source == "edit"):
        return []
    final = Prose(text) if event.source == "edit" else draft
    if edits.is_another_text(draft, final):
        return []
    found = {
        rule.matter: (rule, sure)
        for rule, sure in edits.signs(draft, final, turn.occasion.wording)
        if parse(str(rule)) == rule
    }
    against = list(_contradicted(suspected, draft, final, found, context))
    return [standard(str(rule), context, sure) for rule, sure in found.values()] + against


def _contradicted(
    suspected: Sequence[Held],
    draft: Prose,
    final: Prose,
    found: dict[str, edits.Sign],
    context: str,
) -> Iterator[Standard]:
    """What the final text goes against. Bounds that it only just passes are widened in `found`."""
    for held in suspected:
        if (rule := parse(held.standard.text)) is None:
            continue
        new, sure = found.get(rule.matter, (None, edits.POSSIBLE))
        sized = not rule.usual and (rule.measure in TOTALS or rule.measure in AVERAGES)
        if rule.mark(final) >= 0.5:
            # Cutting one mail further than usual does not make that the bound.
            if new and sized and new.side == rule.side and _near(rule, new.number):
                found[rule.matter] = rule, sure
        elif sized and _near(rule, size := amount(rule.measure, (), final)):
            if not new or new.side == rule.side:
                bound = round(rounded(size, up=not rule.at_least) + 0.49 * (not rule.at_least))
                found[rule.matter] = replace(rule, number=bound), sure
        elif rule.mark(draft) >= 0.5:
            yield opposed(held.standard, context, edits.LIKELY if rule.usual else REVERSED)
        elif not rule.usual and not (new and new.side == rule.side):
            yield opposed(held.standard, context, ACCEPTED if final is draft else LEFT_IN)


def _near(rule: Rule, size: float) -> bool:
    return rule.number / LEEWAY <= size <= rule.number * LEEWAY
