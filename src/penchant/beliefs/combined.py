"""Everything believed that bears on one request: choices made, then words said, then answers."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np

from penchant.beliefs import crowd
from penchant.beliefs.features import (
    NOTHING,
    Features,
    Scale,
    features_of,
    prior_over,
    scales_with,
    signed,
)
from penchant.beliefs.memory import Memory
from penchant.beliefs.observations import Observation, intervals_of, observation_of
from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.posterior import Posterior
from penchant.beliefs.rewordings import Entailed, heirs
from penchant.beliefs.situations import Track, labels, sigmoid
from penchant.beliefs.statements import Said
from penchant.domain.constraints import Order
from penchant.domain.evidence import Claim, Evidence, Occasion, Stance
from penchant.domain.options import Option, Slot, Value, ends
from penchant.domain.vectors import Vectors
from penchant.domain.words import stems

CITABLE = 60
"""Reasons are picked from this many of the latest pieces of evidence."""


@dataclass(frozen=True, kw_only=True)
class Beliefs:
    posterior: Posterior
    scales: Mapping[Slot, Scale]
    track: Track
    """The taste that is likeliest to hold."""
    said: tuple[Said, ...]
    """The statements that bear on the values in view, each with its value."""
    renamed: dict[Value, set[Value]]
    """The earlier labels that each label in view inherits from."""
    answers: tuple[Evidence, ...]
    now: float
    declines_checks: bool
    order: Order | None = None
    """An order among the options that suit them."""
    favoured: Container[str] = ()
    """The ids of the options that some word of the request leans to."""

    def features(self, option: Option | None) -> Features:
        if option is None:
            return {NOTHING: 1.0}
        return features_of(option, self.scales, self.posterior.columns)

    @cached_property
    def asked_for(self) -> Value | None:
        """The product last named in this turn. A plain label is a value like any other."""
        named = (answer.best.identity for answer in reversed(self.answers) if answer.best)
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
        for evidence in self.track.recent(CITABLE):
            if (picked := evidence.favoured) and choice:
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


def beliefs_about(
    memory: Memory,
    occasion: Occasion,
    vectors: Vectors,
    now: float,
    said: Sequence[Said] = (),
    answers: Sequence[Evidence] = (),
    tally: Mapping[str, int] | None = None,
    entailed: Entailed | None = None,
    also: Collection[Value] = (),
) -> Beliefs:
    """The beliefs about the values in view, and `also` about these.

    Args:
        said: Statements that are linked to values in view.
        answers: The answers within this request, which bind it whatever else is believed.
        tally: Other people's votes, which move the prior.
        entailed: The reader's verdicts on labels that may be known ones in other words.
    """
    learner, in_view = memory.learner, labels(occasion)
    by_kind = _by_kind(occasion)
    mixtures = {kind: learner.situations.tracks(occasion, kind, vectors) for kind in by_kind}
    likeliest = next(iter(mixtures[next(iter(by_kind))]))
    asked_of = (
        option for answer in answers if answer.occasion for option in answer.occasion.options
    )
    shown = {option.id: option for option in (*asked_of, *occasion.options)}
    scales = learner.scales | scales_with(learner.scales, shown.values())
    weighed = sorted((_weighed(one, occasion, vectors) for one in said), key=_precedence)
    firm = [observation_of(answer, scales, ()) for answer in answers]
    spoken_of = {signed(c.value)[0] for c, _ in weighed if c.value and not c.stance.bound}
    extra = {*also, *(feature for one in firm for feature in one.features)}
    parts, renamed, taken = list[Posterior](), defaultdict(set), set[Value]()
    for kind, options in by_kind.items():
        tracks = mixtures[kind]
        known = spoken_of.union(*(track.posterior.columns for track in tracks))
        inherited = {track: heirs(in_view, track.labels, vectors, entailed) for track in tracks}
        features = {f for option in options for f in features_of(option, scales, known)}
        features |= {old for pairs in inherited.values() for _, old, _ in pairs}
        features |= set() if parts else {NOTHING, *extra}
        own = sorted(features - taken)
        taken |= features
        prior = prior_over(own, learner.veto_rate(occasion))
        prior = crowd.prior(own, prior, kind, occasion.traits, tally) if tally else prior
        mixture = []
        for track, share in tracks.items():
            posterior = track.posterior.over(own, prior).facing(learner.hazard(track, now))
            posterior = posterior.inheriting(_sameness(inherited[track], posterior))
            for observation in _standing(weighed, track, own, memory):
                posterior = posterior.given(observation)
            mixture.append((share, posterior))
            for new, old, _ in inherited[track]:
                renamed[new].add(old)
        parts.append(Posterior.mixture(mixture))
    posterior = _side_by_side(parts)
    for answer in firm:
        posterior = posterior.given(replace(answer, slip=0, shift=1))
    return Beliefs(
        posterior=posterior,
        scales=scales,
        track=likeliest,
        said=tuple(weighed),
        renamed=dict(renamed),
        answers=tuple(answers),
        now=now,
        declines_checks=learner.declines_checks,
    )


def _by_kind(occasion: Occasion) -> dict[str, list[Option]]:
    """The commonest kind first."""
    options = defaultdict(list)
    for option in occasion.options:
        options[option.family].append(option)
    return dict(sorted(options.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def _sameness(
    pairs: Iterable[tuple[Value, Value, float]], posterior: Posterior
) -> Iterator[tuple[Value, Value, float]]:
    for new, old, alike in pairs:
        if new in posterior.columns and old in posterior.columns:
            yield new, old, sigmoid((alike - PARAMETERS.renamed) / PARAMETERS.renamed_spread)


def _side_by_side(parts: Sequence[Posterior]) -> Posterior:
    """One posterior over the features of several kinds. Only the first keeps its hypotheses."""
    main, *others = parts
    features = (feature for part in parts for feature in part.columns)
    copies = (np.tile(part.merged, (len(main.shares), 1, 1)) for part in others)
    return Posterior(
        {feature: column for column, feature in enumerate(features)},
        np.concatenate([part.prior for part in parts], axis=1),
        np.concatenate([main.states, *copies], axis=2),
        main.shares,
    )


def applies(claim: Claim, occasion: Occasion, vectors: Vectors) -> bool:
    """Whether this is the situation that the claim was confined to, if it was."""
    if claim.when is None:
        return True
    *others, last = stems(claim.when)
    telling = {last, *(word for word in others if len(word) > 3)}
    named = len(telling & set(stems(occasion.wording))) > len(telling) / 2
    return (
        named or float(vectors[claim.when] @ vectors[occasion.wording]) > PARAMETERS.same_situation
    )


def _precedence(said: Said) -> tuple[bool, float]:
    """Later words overrule earlier ones, and words for this situation overrule general ones."""
    return (
        said.claim.when is not None and said.claim.sure > PARAMETERS.out_of_scope,
        said.evidence.at,
    )


def _capped(said: Said, ceiling: float) -> Said:
    return said._replace(claim=replace(said.claim, sure=min(said.claim.sure, ceiling)))


def _weighed(said: Said, occasion: Occasion, vectors: Vectors) -> Said:
    """Weaken a claim that was made for another situation than this."""
    claim, evidence = said
    if claim.when:
        return said if applies(claim, occasion, vectors) else _capped(said, PARAMETERS.out_of_scope)
    if claim not in evidence.claims or claim.stance.bound or claim.stance is Stance.DISLIKED:
        return said
    # "I prefer tea", said of a sleepy morning, is weak evidence about the evening.
    return _capped(said, PARAMETERS.out_of_scope)


def _standing(
    said: Iterable[Said], track: Track, features: Collection[Value], memory: Memory
) -> Iterator[Observation]:
    """Statements apply last, and each choice against one since then takes from it."""
    by_slot = defaultdict(list)
    for feature in features:
        by_slot[feature.slot].append(feature)
    for claim, evidence in said:
        assert claim.value is not None
        rivals = by_slot[claim.value.slot]
        taught = evidence.id in track.evidence and claim in evidence.claims and not claim.when
        if claim.stance.bound or taught or signed(claim.value)[0] not in rivals:
            continue
        liked, times = track.streaks.get(claim.value, (claim.stance.positive, ()))
        against = sum(time > evidence.at for time in times) * (liked != claim.stance.positive)
        sure = claim.sure * (1 - against / PARAMETERS.contrary_choices)
        if sure and _speaks_to(Said(claim, evidence), track, memory):
            intervals = intervals_of([replace(claim, sure=sure)], rivals)
            yield Observation(intervals=intervals, slip=0, shift=PARAMETERS.stated_shift * sure)


def _speaks_to(said: Said, track: Track, memory: Memory) -> bool:
    """Whether words said elsewhere should count against what was chosen in this situation."""
    claim, evidence = said
    if claim.when or not track.last:
        return True
    # A liking that came up in some other request gives way, unless it names this very value.
    liking = any(one.subject == claim.subject and one.stance.positive for one in evidence.claims)
    names_it = claim.value and stems(claim.subject) == stems(claim.value.name)
    if evidence.source == "request" and liking and not (names_it or evidence.change):
        return False
    # Praise for their usual choice does not end an exception that they make here.
    here = track.last.best is not None and claim.value not in track.last.best.traits
    exception = here and claim.value in memory.learner.last_chosen
    return evidence.change or not claim.stance.positive or not exception
