"""Everything believed that bears on one request: choices made, then words said, then wishes."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from penchant.beliefs.clues import Lesson, few_wishes, statement_lesson, turn_lesson
from penchant.beliefs.drift import Step, Taste
from penchant.beliefs.memory import Entry, Memory, Scope, labels
from penchant.beliefs.picture import Picture
from penchant.beliefs.situations import Circle, circles, heirs, sigmoid
from penchant.beliefs.statements import Said
from penchant.domain.evidence import Claim, Evidence, Occasion, Stance
from penchant.domain.options import Option, Slot, Value, ends
from penchant.domain.vectors import Vectors
from penchant.domain.words import stems

OUT_OF_SCOPE = 0.4
"""How sure a claim can be outside the situation that it was made for."""
DISLIKE_ELSEWHERE = 0.8
SAME_SITUATION = 0.42
CITABLE = 60
"""Reasons are picked from about this many of the latest that there are."""


@dataclass(frozen=True)
class Outlook:
    pictures: tuple[tuple[float, Picture], ...]
    circles: tuple[Circle, ...]
    said: tuple[Said, ...]
    """The statements that bear on the values in view, each with its value."""
    renamed: dict[Value, set[Value]]
    """The earlier labels that each label in view inherits from."""
    wishes: tuple[Evidence, ...]
    favoured: Container[str] = ()
    """The ids of the options that some word of the request leans to."""

    def chances(self, slot: Slot) -> dict[str, tuple[float, float]]:
        """For each name in the slot: the chance that it is the favourite, and of dislike."""
        chances: dict[str, tuple[float, float]] = {}
        for weight, picture in (pair for pair in self.pictures if slot in pair[1].slots):
            for name, (top, dislike) in picture.chances(slot).items():
                tops, dislikes = chances.get(name, (0.0, 0.0))
                chances[name] = tops + weight * top, dislikes + weight * (1 - top) * dislike
        return chances

    @cached_property
    def entries(self) -> list[Entry]:
        """The evidence of the likeliest account."""
        return max(self.circles, key=lambda circle: circle.weight).entries

    @cached_property
    def asked_for(self) -> Value | None:
        """The product last named in this turn. A plain label is a value like any other."""
        named = (wish.best.identity for wish in reversed(self.wishes) if wish.best)
        return next((one for one in named if one.slot.quiet), None)

    @cached_property
    def bounds(self) -> list[Claim]:
        """The latest at each end of each number."""
        latest = {(c.value.slot, c.stance): c for c, _ in self.said if c.value and c.stance.bound}
        return list(latest.values())

    def reasons(
        self, choice: Option | None, rivals: Sequence[Option], limit: int = 3
    ) -> tuple[str, ...]:
        """The ids of the evidence for `choice` and not its rivals: words first, latest first."""
        has = choice.traits.keys() if choice else set()
        others = [option for option in rivals if option is not choice]

        def favours(claim: Claim) -> bool:
            if claim.value is None or (claim.stance is Stance.FINE and claim.value not in has):
                return False
            if claim.stance.bound:
                within = choice is None or not claim.broken_by(choice)
                return within and any(map(claim.broken_by, others))
            if claim.value.slot.sort == "direction":
                return choice is not None and _leads(choice, others, claim)
            differ = any((claim.value in other.traits) != (claim.value in has) for other in others)
            return differ and claim.stance.positive == (claim.value in has)

        def shared(option: Option, picked: Option) -> int:
            alike = option.values | self.renamed.get(option.identity, set())
            return len(picked.values & alike) + (option.identity == picked.identity)

        speaking = [said.evidence for said in self.said if favours(said.claim)]
        for _, evidence, _ in reversed(self.entries):
            if len(speaking) > CITABLE:
                break
            if (picked := evidence.best) and choice:
                # A pick speaks for the options that are most like it, and for no others.
                own, theirs = shared(choice, picked), [shared(other, picked) for other in others]
                if theirs and own >= max(theirs) and own > min(theirs):
                    speaking.append(evidence)
            elif any(map(favours, evidence.claims)) or (evidence.wanted_none and not choice):
                speaking.append(evidence)
        speaking.sort(key=lambda one: (one.accepted is not True, one.at), reverse=True)
        return tuple({one.quote: one.id for one in speaking}.values())[:limit]


def _leads(choice: Option, others: Sequence[Option], claim: Claim) -> bool:
    """Whether the choice is nearer than most to the end of a number that the claim wants."""
    assert claim.value is not None
    slot = claim.value.slot
    theirs = [other.numbers[slot] for other in others if slot in other.numbers]
    if slot not in choice.numbers or not theirs:
        return False
    wants_high = (claim.value == ends(slot)[1]) == claim.stance.positive
    middle, own = median(theirs), choice.numbers[slot]
    return own > middle if wants_high else own < middle


def look(
    memory: Memory,
    occasion: Occasion,
    vectors: Vectors,
    now: float,
    said: Sequence[Said] = (),
    wishes: Sequence[Evidence] = (),
    crowd: Lesson | None = None,
) -> Outlook:
    """`said` are statements linked to values in view; `wishes` bind this request alone.

    What the `crowd` agrees on counts wherever the person has shown no taste of their own.
    """
    rate, in_view = memory.dislike_rate(occasion), labels(occasion)
    values = frozenset().union(*(option.values for option in occasion.options))
    weighed = sorted((_weighed(one, occasion, memory, vectors) for one in said), key=_precedence)
    firm = [replace(turn_lesson(wish, noise=0.001), shift=0.98) for wish in wishes]
    priors = [prior for prior in (few_wishes(occasion), crowd) if prior and prior.clues]
    accounts = circles(memory, occasion, vectors)
    pictures: list[tuple[float, Picture]] = []
    ancestors: dict[Value, set[Value]] = {}
    for circle in accounts:
        entries = circle.entries
        relevant = (one for one in weighed if _speaks_to(one, circle, memory))
        steps, standing = _timeline(entries, relevant, rate)
        taste = memory.follow(steps).taste
        known = {value: label for scope in circle.scopes for value, label in scope.labels.items()}
        renamed = [
            (new, old, sigmoid((alike - 0.4) / 0.08))
            for new, old, alike in heirs(in_view, known, vectors)
        ]
        for new, old, _ in renamed:
            ancestors.setdefault(new, set()).add(old)
        hypotheses = taste.facing(memory.hazard(entries, now)) if entries else taste.hypotheses
        taste = Taste(
            tuple((w, p.including(values, rate).inheriting(renamed)) for w, p in hypotheses)
        )
        borrowed = [
            _unspoken(prior, [*(step.lesson for step in steps), *standing, *firm])
            for prior in priors
        ]
        for lesson in [*borrowed, *standing, *firm]:
            if lesson.clues:
                taste = taste.after(Step(lesson, 0.0, rate))
        pictures += [(circle.weight * weight, picture) for weight, picture in taste.hypotheses]
    return Outlook(tuple(pictures), tuple(accounts), tuple(weighed), ancestors, tuple(wishes))


def _unspoken(prior: Lesson, own: Iterable[Lesson]) -> Lesson:
    shown = {value.slot for lesson in own for value, _ in lesson.openings}
    return replace(prior, clues=tuple(c for c in prior.clues if c.pattern[0][0].slot not in shown))


def applies(claim: Claim, occasion: Occasion, vectors: Vectors) -> bool:
    """Whether this is the situation that the claim was confined to, if it was."""
    if claim.when is None:
        return True
    *others, last = stems(claim.when)
    telling = {last, *(word for word in others if len(word) > 3)}
    named = len(telling & set(stems(occasion.wording))) > len(telling) / 2
    return named or float(vectors[claim.when] @ vectors[occasion.wording]) > SAME_SITUATION


def _precedence(said: Said) -> tuple[bool, float]:
    """Later words overrule earlier ones, and words for this situation overrule general ones."""
    return said.claim.when is not None and said.claim.sure > OUT_OF_SCOPE, said.evidence.at


def _capped(said: Said, ceiling: float) -> Said:
    return said._replace(claim=replace(said.claim, sure=min(said.claim.sure, ceiling)))


def _weighed(said: Said, occasion: Occasion, memory: Memory, vectors: Vectors) -> Said:
    """Weaken a claim that was made for another situation than this."""
    claim, evidence = said
    if claim.when:
        return said if applies(claim, occasion, vectors) else _capped(said, OUT_OF_SCOPE)
    if claim not in evidence.claims or claim.stance.bound:
        return said
    # "I prefer tea", said of a sleepy morning, is weak evidence about the evening. So is
    # "I have gone off it", once they have chosen it again.
    if claim.stance is not Stance.DISLIKED or memory.last_chosen.get(claim.value, 0) > evidence.at:
        return _capped(said, OUT_OF_SCOPE)
    return said if evidence.change else _capped(said, DISLIKE_ELSEWHERE)


def _speaks_to(said: Said, circle: Circle, memory: Memory) -> bool:
    """Whether words said elsewhere should count against what was chosen in this situation."""
    claim, evidence = said
    if claim.when or not circle.scopes:
        return True
    if claim in evidence.claims and claim.sure <= OUT_OF_SCOPE:
        return False

    def chose_it(scope: Scope) -> bool:
        best = scope.entries[-1].evidence.best
        return best is not None and claim.value in best.traits

    # Praise for their usual choice does not end an exception that they make here.
    exception = not any(map(chose_it, circle.scopes)) and any(map(chose_it, memory.scopes))
    return evidence.change or not claim.stance.positive or not exception


def _timeline(
    entries: list[Entry], said: Iterable[Said], rate: float
) -> tuple[list[Step], list[Lesson]]:
    """The steps to follow, and the statements that nothing since has gone against.

    Those apply last, so that words are not washed out by drift in other tastes.
    """
    if not (said := list(said)):
        return [entry.step for entry in entries], []
    own = {entry.evidence.id for entry in entries}
    before: dict[int, list[Step]] = defaultdict(list)
    standing = []
    for claim, evidence in said:
        taught = evidence.id in own and any(c.value == claim.value for c in evidence.claims)
        if claim.stance.bound or (taught and not claim.when):
            continue
        lesson = statement_lesson(claim, change=evidence.change)
        later = (entry for entry in entries if entry.evidence.at > evidence.at)
        against = next((entry for entry in later if _goes_against(entry, claim)), None)
        if against:
            before[against.tick].append(Step(lesson, 0.0, rate))
        else:
            standing.append(lesson)
    return [step for entry in entries for step in (*before[entry.tick], entry.step)], standing


def _goes_against(entry: Entry, claim: Claim) -> bool:
    evidence, best = entry.evidence, entry.evidence.best
    assert claim.value is not None and evidence.occasion is not None
    if any(other.value and other.value.slot == claim.value.slot for other in evidence.claims):
        return True
    if best is None or claim.value not in evidence.occasion.traits:
        return False
    return claim.stance.positive != (claim.value in best.traits)
