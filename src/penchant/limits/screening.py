"""Check options against a person's hard limits."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from penchant.beliefs.statements import Said, Statements, Topic
from penchant.domain.evidence import Claim, Evidence, Stance
from penchant.domain.options import Option, Value, spoken
from penchant.domain.words import folded, stems
from penchant.language.descriptions import likeness
from penchant.language.embedder import Embedder
from penchant.language.readers.base import Judge, Judgement

READ_AT_MOST = 12
"""How many of the best options are read in full against each limit."""
NEGATORS_BEFORE = frozenset(stems("no non not without zero"))
NEGATORS_AFTER = frozenset(stems("free"))
BEARS, DOUBT, LIKELY = 0.1, 0.3, 0.9
FOOD, LIKE_FOOD = "food and drink", 0.4
"""The reader can miss that an allergy bears on "drink", so it is not asked of such kinds."""


class Risk(IntEnum):
    CLEAR = 0
    UNKNOWN = 1
    """The limit bears on the option, and nothing settles it."""
    LIKELY = 2
    BROKEN = 3


class Finding(NamedTuple):
    risk: Risk
    limit: Said


Findings = dict[Option, list[Finding]]


def risk_of(findings: list[Finding]) -> Risk:
    return max((finding.risk for finding in findings), default=Risk.CLEAR)


def safest(findings: Findings) -> list[Option]:
    """The options that are as settled as any is, in order. None that breaks a limit."""
    least = min(map(risk_of, findings.values()), default=Risk.BROKEN)
    return [option for option, found in findings.items() if risk_of(found) == least < Risk.BROKEN]


async def screen(
    options: Sequence[Option],
    statements: Statements,
    judge: Judge,
    embedder: Embedder,
    chosen: Mapping[Value, Sequence[Evidence]],
    most: int = READ_AT_MOST,
) -> Findings:
    """What stands against each of `options`, best first. Options left unread are left out.

    `chosen` has the times that the person picked or accepted each option. Once after they set a
    limit, and mere ignorance does not bar it; asked for twice, and nor does the reader's guess. The
    limit is still among its findings, for the turn to name as unchecked.
    """
    limits = [said[-1] for said in statements.limits.values()]
    # Saying it again does not make a limit new.
    since = {said[-1].evidence.id: said[0].evidence.at for said in statements.limits.values()}
    findings: Findings = {}
    unsettled: list[tuple[Option, Said]] = []
    read = 0
    for option in options:
        risks = [(_on_its_face(limit.claim, option, statements), limit) for limit in limits]
        found = [Finding(risk, limit) for risk, limit in risks if risk]
        doubts = [(option, limit) for risk, limit in risks if risk is None]
        if doubts and risk_of(found) < Risk.BROKEN:
            if read == most:
                continue
            read += 1
            unsettled += doubts
        findings[option] = found
    pairs = list({(limit.claim.sentence, part) for o, limit in unsettled for part in _parts(o)})
    kinds = {option.kind for option, _ in unsettled if option.kind}
    alike = await likeness(kinds, [FOOD], embedder) if kinds else {}
    inedible = {kind for kind, (score,) in alike.items() if score < LIKE_FOOD}
    pairs += {
        (limit.claim.sentence, o.kind) for o, limit in unsettled if o.kind and o.kind in inedible
    }
    vows = (limit.claim for limit in limits if limit.claim.by_choice)
    matters = {claim: _attributes_naming(claim, findings) for claim in vows}
    verdicts = dict(zip(pairs, await judge.judge(pairs), strict=True))
    for option, limit in unsettled:
        own = [verdicts[limit.claim.sentence, part] for part in _parts(option)]
        kind = option.kind or ""
        if kind in inedible and not _doubtful(verdicts[limit.claim.sentence, kind], BEARS):
            # What a bag's "lining" is made of is no question for a food allergy.
            own = [verdict for verdict in own if verdict.disliked > DOUBT]
        later = [e for e in chosen.get(option.identity, ()) if e.at > since[limit.evidence.id]]
        if any(verdict.disliked > LIKELY for verdict in own):
            insisted = sum(one.wanted is not None for one in later) > 1
            findings[option].append(Finding(Risk.CLEAR if insisted else Risk.LIKELY, limit))
        elif any(map(_doubtful, own)):
            # Where genres are given, a vow against one says little of another, whatever its name.
            has_another = any(v.slot[:3] in matters.get(limit.claim, ()) for v in option.values)
            passes = later or has_another
            findings[option].append(Finding(Risk.CLEAR if passes else Risk.UNKNOWN, limit))
    return findings


def _attributes_naming(limit: Claim, findings: Findings) -> set[tuple[str, ...]]:
    """The attributes that have, among these options, the very thing that the limit rules out."""
    return {
        value.slot[:3]
        for option, found in findings.items()
        if found
        for value in option.values
        if value.slot.attribute and stems(value.name) == _less_kind(limit, option)
    }


def _less_kind(limit: Claim, option: Option) -> tuple[str, ...]:
    """Of a game, "horror games" is "horror"."""
    subject, kind = stems(limit.subject), stems(option.kind or "")
    return subject[:-1] if len(subject) > 1 and subject[-1] == kind[-1] else subject


def _doubtful(verdict: Judgement, above: float = DOUBT) -> bool:
    return verdict.disliked + verdict.at_risk > above


def unread_findings(limits: Mapping[Topic, list[Said]]) -> list[Finding]:
    """What stands against an option that `screen` left out."""
    return [Finding(Risk.UNKNOWN, said[-1]) for said in limits.values()]


def _parts(option: Option) -> list[str]:
    """The option's name and values apart: run together, any product reads like a dish."""
    named = not option.kind or set(stems(option.kind)) <= set(stems(option.label))
    values = [t.words for v, t in option.traits.items() if v in option.values and t.attribute]
    return [option.label if named else f"{option.label} {option.kind}", *values]


def _on_its_face(limit: Claim, option: Option, statements: Statements) -> Risk | None:
    """The risk that names, attributes and the person's own word settle, if they do."""
    if limit.kind and option.kind and stems(limit.kind) != stems(option.kind):
        return Risk.CLEAR
    subject, traits = stems(limit.subject), option.traits
    attribute = folded(limit.attribute or "")
    named = [
        t.words for value, t in traits.items() if attribute and value.slot.attribute == attribute
    ]
    if named:
        found = [any(_mentions(subject, words) for words in named)]
    else:
        found = []
        for trait in traits.values():
            flag = isinstance(trait.given, bool)
            words = spoken(trait.attribute or "") if flag else trait.words
            said = _mentions(subject, words)
            if said is None and trait.attribute:
                said = stems(words) == _less_kind(limit, option) or None
            if said is not None:
                found.append(said == trait.given if flag else said)
    if found:
        kept = all(found) if limit.stance is Stance.REQUIRED else not any(found)
        if not kept:
            return Risk.BROKEN
    confirmed = statements.cleared.get((subject, folded(option.description)))
    if confirmed is not None:
        return Risk.CLEAR if confirmed else Risk.BROKEN
    if found:
        return Risk.CLEAR
    # "Nuts" are in "walnut cake", though not in "doughnut": likely, but for the person to say.
    described = stems(option.description)
    inside = len(subject[-1]) > 2 and any(word.endswith(subject[-1]) for word in described)
    return (
        Risk.LIKELY if inside and limit.stance is Stance.HARD_LIMIT and len(subject) == 1 else None
    )


def _mentions(subject: tuple[str, ...], text: str) -> bool | None:
    """True if the text has the subject, False if it denies it ("nut-free"), else None."""
    words = ("", *stems(text), "")
    said = [
        words[at - 1] not in NEGATORS_BEFORE and words[at + len(subject)] not in NEGATORS_AFTER
        for at in range(1, len(words) - len(subject))
        if words[at : at + len(subject)] == subject
    ]
    return any(said) if said else None
