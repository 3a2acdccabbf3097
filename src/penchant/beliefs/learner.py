"""What a person's choices and answers have taught, one piece of evidence at a time."""

from collections.abc import Iterator
from dataclasses import replace

from penchant.beliefs.drift import Upheavals
from penchant.beliefs.features import Scale, scales_with
from penchant.beliefs.journal import Journal
from penchant.beliefs.observations import Observation, observation_of
from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.posterior import Posterior
from penchant.beliefs.situations import Situations, Track, labels
from penchant.domain.evidence import Evidence, Occasion
from penchant.domain.options import Slot, Value, ends
from penchant.domain.vectors import Vectors

VETO_RATES = 0.01, 0.8


class Learner:
    """Each `add` costs the same however long the history is, and the last few can be undone."""

    def __init__(self) -> None:
        self.journal = Journal()
        self.situations = Situations(self.journal)
        self.scales: dict[Slot, Scale] = {}
        self.last_chosen: dict[Value, float] = {}
        self.declines_checks = False
        """Whether they have shrugged when asked what a hint meant."""
        self._upheavals = Upheavals()
        self._vetoed = self._settled = 0.0

    def hazard(self, track: Track, now: float) -> float:
        """The chance that the taste behind a track has changed since its last evidence."""
        return self._upheavals.hazard(track.tick, now - track.last.at) if track.last else 0.0

    def veto_rate(self, occasion: Occasion) -> float:
        """The chance that this person vetoes a category that nothing is known of."""
        size = max(3, *(len(option.values) + len(option.numbers) for option in occasion.options))
        prior, weight = 1 - PARAMETERS.flawless ** (1 / size), PARAMETERS.veto_rate_weight
        rate = (prior * weight + self._vetoed) / (weight + self._settled)
        return float(min(max(rate, VETO_RATES[0]), VETO_RATES[1]))

    def add(self, evidence: Evidence, vectors: Vectors) -> None:
        journal, occasion = self.journal, evidence.occasion
        journal.begin()
        if occasion is None or not occasion.options or evidence.one_off:
            return
        kind = _kind(evidence)
        scales, situation = scales_with(self.scales, occasion.options), self.situations.of
        known = earlier.shared.posterior.columns if (earlier := situation(occasion, kind)) else {}
        known = known or self.situations.shared_by(occasion, kind, vectors).posterior.columns
        if evidence.indifferent and (guessed := earlier and earlier.shared.guesses()):
            # Whoever has just hinted at a value, and then shrugs, is declining to say more.
            listed = tuple(value for value in evidence.listed if value not in guessed)
            declined = self.declines_checks or guessed.issuperset(evidence.listed[:2])
            journal.set(self, declines_checks=declined)
            evidence = replace(evidence, listed=listed)
        observation = observation_of(evidence, scales, known)
        if not observation.features:
            return
        met = earlier or self.situations.add(occasion, kind, vectors)
        journal.set(self, scales=self.scales | scales)
        for value in evidence.best.values if evidence.best else ():
            journal.put(self.last_chosen, value, evidence.at)

        own = self._after(met.own, observation, evidence)
        alone = met.shared.posterior is met.own.posterior
        shared = own if alone else self._after(met.shared, observation, evidence)
        teaches = met.agreement > PARAMETERS.dissent
        home, learned = (met.shared, shared) if teaches and occasion.described else (met.own, own)
        surprise = max(learned.surprise, PARAMETERS.announced_surprise * evidence.change)
        last_seen = home.tick if home.last else None
        journal.set(self, _upheavals=self._upheavals.after(last_seen, surprise))
        agreement = max(met.agreement + shared.fit - own.fit, 2 * PARAMETERS.dissent)
        journal.set(met, occasion=occasion, agreement=min(agreement, -PARAMETERS.dissent))
        self._record(met.own, own, observation, evidence)
        if teaches:
            journal.set(met.shared, teacher=met)
            self._count_vetoes(met.shared, shared)
            self._record(met.shared, shared, observation, evidence)

    def _after(self, track: Track, observation: Observation, evidence: Evidence) -> Posterior:
        assert evidence.occasion is not None
        hazard, last = self.hazard(track, evidence.at), track.last
        if last and evidence.change:
            hazard = max(hazard, PARAMETERS.announced_hazard)
        if last and last.wanted and evidence.wanted and last.turn_id == evidence.turn_id:
            # They are taking back their own answer, which is no stray click.
            observation = replace(observation, shift=PARAMETERS.stated_shift)
        return track.posterior.learned(observation, hazard, self.veto_rate(evidence.occasion))

    def _count_vetoes(self, track: Track, posterior: Posterior) -> None:
        (vetoed, settled), (were_vetoed, were_settled) = posterior.fussiness(), track.fussiness
        self.journal.set(track, fussiness=(vetoed, settled))
        self.journal.set(
            self,
            _vetoed=self._vetoed + vetoed - were_vetoed,
            _settled=self._settled + settled - were_settled,
        )

    def _record(
        self, track: Track, posterior: Posterior, observation: Observation, evidence: Evidence
    ) -> None:
        assert evidence.occasion is not None
        journal = self.journal
        journal.set(track, posterior=posterior, tick=self._upheavals.tick, last=evidence)
        journal.put(track.evidence, evidence.id, evidence)
        for value, label in labels(evidence.occasion).items():
            journal.put(track.labels, value, label)
        for side in _sides(evidence, observation):
            journal.append(track.support, side, evidence)
        for value, liked in observation.verdicts().items():
            earlier, times = track.streaks.get(value, (liked, ()))
            times = (*times, evidence.at) if earlier == liked else (evidence.at,)
            journal.put(track.streaks, value, (liked, times[-PARAMETERS.contrary_choices :]))


def _kind(evidence: Evidence) -> str:
    """The kind of option that a piece of evidence is about."""
    assert evidence.occasion is not None
    named = {*evidence.listed, *(claim.value for claim in evidence.claims)}
    options = evidence.occasion.options
    about = evidence.best or next((o for o in options if not named.isdisjoint(o.traits)), None)
    return (about or evidence.occasion.option(evidence.offered) or options[0]).family


def _sides(evidence: Evidence, observation: Observation) -> set[tuple[Value, bool]]:
    """The values that the evidence may be cited for (True), and against (False)."""
    return {*_spoken_sides(evidence), *_shown_sides(evidence, observation)}


def _spoken_sides(evidence: Evidence) -> Iterator[tuple[Value, bool]]:
    for claim in (claim for claim in evidence.claims if claim.value and not claim.stance.bound):
        assert claim.value is not None
        if claim.value.slot.sort == "direction":
            yield from ((end, True) for end in ends(claim.value.slot))
        # Passing over a plain option once is not a dislike worth citing.
        elif claim.lasting or claim.value.slot.attribute or claim.stance.positive:
            yield claim.value, claim.stance.positive


def _shown_sides(evidence: Evidence, observation: Observation) -> Iterator[tuple[Value, bool]]:
    rated = observation.rating is not None
    for value in observation.features if observation.worse or rated else ():
        if value.slot.sort == "direction":
            yield from ((end, True) for end in ends(value.slot) if value.slot.attribute)
        elif rated:
            yield value, (observation.rating or 0) > 0
        elif evidence.best and value in evidence.best.traits:
            yield value, True
        elif value.slot.attribute and not evidence.best and value not in observation.better:
            yield value, False
    if evidence.best and not observation.worse:
        yield from ((value, True) for value in evidence.best.values)
