"""Which of the things that a person said still stand."""

from collections.abc import Iterable
from typing import NamedTuple

from penchant.beliefs.evidence import Claim, Evidence, Stance
from penchant.beliefs.words import folded, stems


class Said(NamedTuple):
    claim: Claim
    evidence: Evidence


Topic = tuple[tuple[str, ...], str, str, tuple[str, ...]]


def topic(claim: Claim) -> Topic:
    """What a claim is about and where it applies. A later claim on a topic replaces the earlier."""
    subject = (claim.stance.value,) if claim.stance.bound else stems(claim.subject)
    return subject, folded(claim.kind or ""), folded(claim.attribute or ""), stems(claim.when or "")


class Statements:
    """Lasting claims by topic, oldest first. Claims that agree pile up as evidence."""

    def __init__(self) -> None:
        self.tastes: dict[Topic, list[Said]] = {}
        self.limits: dict[Topic, list[Said]] = {}
        self.cleared: dict[tuple[tuple[str, ...], str], bool] = {}
        """What the person said of an option, by the subject of a limit and its description."""

    def add(self, evidence: Evidence) -> None:
        if evidence.one_off:
            claims: Iterable[Claim] = (claim for claim in evidence.claims if claim.stance.firm)
        else:
            claims = (claim for claim in evidence.claims if claim.lasting)
        for claim in claims:
            self._add(Said(claim, evidence))
        if evidence.confirms and evidence.occasion and evidence.accepted is not None:
            option = evidence.occasion.option(evidence.offered)
            assert option is not None
            self.cleared[stems(evidence.confirms), folded(option.description)] = evidence.accepted

    def _add(self, said: Said) -> None:
        claim, key = said.claim, topic(said.claim)
        if claim.stance.bound:
            key = (key[0], key[1], key[2] or folded(claim.quote), key[3])
        if claim.stance is Stance.LIFTED:
            self.limits = {k: v for k, v in self.limits.items() if not _covers(key, k)}
        book = self.limits if claim.stance.firm else self.tastes
        earlier = book.pop(key, [])
        agreeing = [one for one in earlier if _agree(one.claim, claim)]
        self.tastes = {k: v for k, v in self.tastes.items() if not _overrules(claim, key, k, v)}
        book = self.limits if claim.stance.firm else self.tastes
        book[key] = [*agreeing, said]


def _agree(earlier: Claim, later: Claim) -> bool:
    return earlier.stance.positive == later.stance.positive and earlier.number == later.number


def _covers(general: Topic, other: Topic) -> bool:
    return general[0] == other[0] and all(
        not any(part) or part == theirs for part, theirs in zip(general[1:], other[1:], strict=True)
    )


def _overrules(claim: Claim, key: Topic, other: Topic, said: list[Said]) -> bool:
    """A claim about a thing in general also replaces the opposite claim about one kind of it."""
    return (
        key[0] == other[0]
        and key[3] == other[3]
        and not claim.stance.bound
        and _covers(key, other)
        and not _agree(said[-1].claim, claim)
    )
