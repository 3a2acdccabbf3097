"""Which of the things that a person said still stand."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from penchant.domain.evidence import PASTED, Claim, Evidence, Stance
from penchant.domain.words import folded, stems

SURE_TO_RELENT = 0.9


class Said(NamedTuple):
    claim: Claim
    evidence: Evidence


class Limit(NamedTuple):
    claim: Claim
    evidence: Evidence
    ended_by: Evidence | None
    """Words that said that it has ended, which the person has yet to confirm."""
    since: float = math.inf
    """When they first stated it as firmly as now. One that is not stored is newer than anything."""


class Topic(NamedTuple):
    """What a claim is about and where it applies. An empty field means "any"."""

    subject: tuple[str, ...]
    kind: str
    attribute: str
    when: str
    in_view: bool
    about: str

    def covers(self, other: "Topic") -> bool:
        fields = zip(self[:4], other[:4], strict=True)
        return self.about == other.about and all(
            not mine or mine == theirs for mine, theirs in fields
        )


def topic(claim: Claim) -> Topic:
    slot = claim.value.slot if claim.value else None
    kind = slot.kind if slot else folded(claim.kind or "")
    attribute = slot.attribute if slot else folded(claim.attribute or "")
    subject = stems(claim.subject)
    if claim.stance.bound:
        # A new bound on a known number replaces the old one. Otherwise the number may differ.
        subject = (claim.stance.value, "" if attribute else folded(claim.quote))
    return Topic(
        subject, kind, attribute, folded(claim.when or ""), slot is not None, claim.about or ""
    )


def preference_id(claim: Claim) -> str:
    """The same for everyone who holds the same."""
    stance = claim.stance
    side = stance.value if stance.firm or stance.bound or stance.verbatim else stance.positive
    where = [folded(claim.kind or ""), folded(claim.attribute or ""), claim.when]
    where += [claim.about] if claim.about else []
    return hashlib.sha256(repr((stems(claim.subject), side, *where)).encode()).hexdigest()[:12]


def are_rivals(first: Claim, second: Claim) -> bool:
    """Words can arrive out of order, so either of the two may be the one that names the other."""
    return preference_id(first) in second.replaces or preference_id(second) in first.replaces


def one_amends(first: Claim, second: Claim) -> bool:
    """Whether the later of the two changes a part of the earlier."""
    return preference_id(first) in second.amends or preference_id(second) in first.amends


class Statements:
    """Lasting claims by topic. Claims that agree pile up; one that disagrees replaces them."""

    def __init__(self) -> None:
        self.tastes: dict[Topic, list[Said]] = {}
        self.limits: dict[Topic, list[Said]] = {}
        self.told: dict[Topic, list[Said]] = {}
        """Facts and standing instructions."""
        self.amendments: dict[Topic, list[Claim]] = {}
        """What has since changed a part of each, in order."""
        self.ending: dict[Topic, Evidence] = {}
        """The limits that free text has ended. They hold until the person confirms that."""
        self.pasted: dict[tuple[str, ...], Limit] = {}
        """By subject, the allergies in pasted text, until the person speaks of them."""
        self.confirmed: dict[tuple[tuple[str, ...], str, str], bool] = {}
        """The person's yes or no, by the subject of a limit and an option's label and listing."""
        self.switches: set[Topic] = set()
        """The tastes that may have taken the place of others."""
        self.predecessors: dict[str, Claim] = {}
        """By the id of a preference, the claim that it took the place of."""
        self.notes: list[Evidence] = []
        self._contested: set[str] = set()
        self._by_subject: dict[tuple[str, ...], set[Topic]] = defaultdict(set)

    def __bool__(self) -> bool:
        return bool(self.tastes or self.limits or self.told)

    def about(self, subjects: Iterable[tuple[str, ...]]) -> list[Topic]:
        return sorted(one for subject in subjects for one in self._by_subject.get(subject, ()))

    def add(self, evidence: Evidence) -> None:
        self.notes += [evidence] * (evidence.source == "note")
        for claim in evidence.claims:
            outlasts = claim.stance.firm or claim.stance.verbatim or claim.about or claim.until
            if claim.about == PASTED:
                self.pasted[stems(claim.subject)] = Limit(claim, evidence, None)
            elif claim.lasting and (outlasts or not evidence.one_off):
                self._contest(claim)
                self._add(Said(claim, evidence))
        option = evidence.occasion and evidence.occasion.option(evidence.offered)
        if option and evidence.confirms and evidence.accepted is not None:
            subject = stems(evidence.confirms)
            self.confirmed[subject, option.label, folded(option.listing)] = evidence.accepted
            for key in [key for key in self.ending if key.subject == subject]:
                del self.ending[key]
                if evidence.accepted:
                    del self.limits[key]

    def hard_limits(self) -> list[Limit]:
        def since(said: list[Said]) -> float:
            by_choice = said[-1].claim.by_choice
            return next(one.evidence.at for one in said if one.claim.by_choice == by_choice)

        limits = self.limits.items()
        return [Limit(*said[-1], self.ending.get(key), since(said)) for key, said in limits]

    def _contest(self, claim: Claim) -> None:
        named = (*claim.replaces, *claim.amends)
        self._contested.update(named)
        if named or (self._contested and preference_id(claim) in self._contested):
            self._drop_replaced(claim)
            self._amend(claim)

    def _amend(self, claim: Claim) -> None:
        """What changes an amendment is one too."""
        for key, said in self.told.items():
            so_far = self.amendments.get(key, [])
            if one_amends(said[-1].claim, claim) or any(are_rivals(one, claim) for one in so_far):
                self.amendments[key] = [*so_far, claim]

    def _drop_replaced(self, claim: Claim) -> None:
        for book in (self.told, self.tastes):
            for key in [key for key, said in book.items() if are_rivals(said[-1].claim, claim)]:
                earlier = self.predecessors[preference_id(claim)] = book.pop(key)[-1].claim
                self._drop_parts(earlier)

    def _drop_parts(self, instruction: Claim) -> None:
        for book in (self.tastes, self.limits):
            for key, said in list(book.items()):
                rest = [one for one in said if one.claim.part_of != instruction.subject]
                if not rest:
                    del book[key]
                elif len(rest) < len(said):
                    book[key] = rest

    def _add(self, said: Said) -> None:
        claim, key = said.claim, topic(said.claim)
        if claim.stance.verbatim:
            if claim.stance is not Stance.RETRACTED:
                self._by_subject[key.subject].add(key)
                self.told[key] = [*self.told.pop(key, []), said]
                self.amendments.pop(key, None)
            return
        if not claim.about and (claim.stance.firm or claim.stance in (Stance.FINE, Stance.LIFTED)):
            self.pasted.pop(key.subject, None)
        for other in self._by_subject[key.subject]:
            if other in self.limits and _lifts(claim, self.limits[other]) and key.covers(other):
                self.ending[other] = said.evidence
                # Anyone can paste a sentence, so free text alone ends only a vow.
                by_choice = all(earlier.claim.by_choice for earlier in self.limits[other])
                if by_choice or said.evidence.source == "setting":
                    del self.limits[other], self.ending[other]
            # "I hate coffee" ends "coffee when I'm tired"; "I love it" leaves "none at night".
            reaches = key.covers(other) and (key.when == other.when or not claim.stance.positive)
            if reaches and other in self.tastes and not _agree(self.tastes[other][-1].claim, claim):
                del self.tastes[other]
        self._by_subject[key.subject].add(key)
        book = self.limits if claim.stance.firm else self.tastes
        book[key] = [*(one for one in book.pop(key, []) if _agree(one.claim, claim)), said]
        if book is self.limits:
            self.ending.pop(key, None)
        else:
            switched = said.evidence.change or claim.attribute
            (self.switches.add if switched else self.switches.discard)(key)


def _lifts(claim: Claim, limit: list[Said]) -> bool:
    if claim.stance is Stance.LIFTED:
        return True
    relents = claim.stance in (Stance.FAVOURITE, Stance.LIKED) and claim.sure >= SURE_TO_RELENT
    return relents and all(said.claim.by_choice for said in limit)


def _agree(earlier: Claim, later: Claim) -> bool:
    return earlier.stance.positive == later.stance.positive and earlier.number == later.number
