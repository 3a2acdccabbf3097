"""Which of the things that a person said still stand."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from penchant.domain.evidence import Claim, Evidence, Stance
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


class Statements:
    """Lasting claims by topic. Claims that agree pile up; one that disagrees replaces them."""

    def __init__(self) -> None:
        self.tastes: dict[Topic, list[Said]] = {}
        self.limits: dict[Topic, list[Said]] = {}
        self.ending: dict[Topic, Evidence] = {}
        """The limits that free text has ended. They hold until the person confirms that."""
        self.confirmed: dict[tuple[tuple[str, ...], str, str], bool] = {}
        """The person's yes or no, by the subject of a limit and an option's label and listing."""
        self.switches: set[Topic] = set()
        """The tastes that may have taken the place of others."""
        self.notes: list[Evidence] = []
        self._by_subject: dict[tuple[str, ...], set[Topic]] = defaultdict(set)

    def __bool__(self) -> bool:
        return bool(self.tastes or self.limits)

    def about(self, subjects: Iterable[tuple[str, ...]]) -> list[Topic]:
        return sorted(one for subject in subjects for one in self._by_subject.get(subject, ()))

    def add(self, evidence: Evidence) -> None:
        self.notes += [evidence] * (evidence.source == "note")
        for claim in evidence.claims:
            if claim.lasting and (claim.stance.firm or not evidence.one_off):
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
        return [Limit(*said[-1], self.ending.get(key)) for key, said in self.limits.items()]

    def _add(self, said: Said) -> None:
        claim, key = said.claim, topic(said.claim)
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
