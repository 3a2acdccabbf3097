"""Beliefs as a person would list them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain

from penchant.beliefs.combined import beliefs_about
from penchant.beliefs.memory import Memory
from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.situations import Situation
from penchant.beliefs.standards import PROCEDURE, Held
from penchant.beliefs.statements import Said, Statements, Topic, preference_id
from penchant.domain.evidence import IN_ORDER, SOMEONE_ELSE, Claim, Stance
from penchant.domain.options import Value, ends, spoken
from penchant.domain.preferences import Preference
from penchant.domain.vectors import Vectors
from penchant.domain.words import stems

CITED = 20
SURE_OF_WORDS = 0.95
SAID_TO_HAVE_ENDED = " (said to have ended)"
RIVALS = 0.5
"""How alike two subjects must be for a change to one to mean a change from the other."""
ORDER = {Stance.HARD_LIMIT: 0, Stance.REQUIRED: 0, Stance.INSTRUCTION: 1, Stance.FACT: 2}
PHRASES = {
    Stance.FAVOURITE: "prefers",
    Stance.LIKED: "likes",
    Stance.FINE: "is fine with",
    Stance.LESSER: "is less keen on",
    Stance.DISLIKED: "dislikes",
    Stance.HARD_LIMIT: "must never have",
    Stance.REQUIRED: "must have",
    Stance.LIFTED: "has no limit on",
    Stance.STATED: "said:",
    Stance.AT_MOST: "wants at most",
    Stance.AT_LEAST: "wants at least",
}
DIET = re.compile(
    r"(?:strict(?:ly)? )?(vegan|\w*[ -]?[a-z]+[ae]t[ae]rian|veggie|halal|kosher|keto\w*|jain|paleo"
    r"|co?eliac|plant.based|(?:gluten|dairy|lactose|nut|sugar).free)s?(?: diet| disease)?",
    re.IGNORECASE,
)


def describe(stance: Stance, value: str, attribute: str | None) -> str:
    if stance.verbatim:
        return value
    named = not attribute or set(stems(attribute)) <= set(stems(value))
    return f"{PHRASES[stance]} {value}" + ("" if named else f" ({spoken(attribute or '')})")


def preferences(
    memory: Memory,
    vectors: Vectors,
    now: float,
    situations: Iterable[Situation] | None = None,
    subjects: Iterable[tuple[str, ...]] | None = None,
) -> list[Preference]:
    """What was stated and what choices imply: all of it, or for these subjects and situations.

    In the second case, an inferred taste cites only its latest evidence.
    """
    written, cited = (writing(memory), 0) if situations is None else ([], CITED)
    found = list(_stated(memory, vectors, subjects))
    for situation in distinct(memory.learner.situations if situations is None else situations):
        found += _inferred(memory, situation, vectors, now, cited)
    by_id: dict[str, list[Preference]] = defaultdict(list)
    for preference in found:
        by_id[preference.id].append(preference)
    tastes = [merged(same, memory) for same in by_id.values()]
    # A limit says all that a taste on the same side would.
    firm = {(p.value, p.about, p.stance.positive) for p in tastes if p.stance.firm and not p.scope}
    tastes = [
        p for p in tastes if p.stance.firm or (p.value, p.about, p.stance.positive) not in firm
    ]
    tastes.sort(
        key=lambda p: (ORDER.get(p.stance, len(ORDER)), p.kind or "", p.attribute or "", p.text)
    )
    return tastes + written


def distinct(situations: Iterable[Situation]) -> Iterable[Situation]:
    """The latest of those that share a taste by kind, and each of the others."""
    usual = (one for one in situations if not one.occasion.aside)
    in_order = sorted(usual, key=lambda one: one.own.tick)
    return {one.shared if one.is_general else one.own: one for one in in_order}.values()


def writing(memory: Memory) -> list[Preference]:
    """The criteria and procedures of every context."""
    return [*map(as_preference, memory.standards.everything())]


def as_preference(held: Held) -> Preference:
    standard, task = held.standard, held.evidence and held.evidence[-1].occasion
    steps = standard.matter == PROCEDURE and task
    return Preference(
        id=held.id,
        text=f"Steps: {'; '.join(standard.text.splitlines())}" if steps else standard.text,
        value=standard.text,
        stance=Stance.WRITING,
        attribute=None,
        kind=None,
        scope=steps.wording if steps else standard.context or None,
        confidence=round(held.confidence, 3),
        evidence=tuple(one.quote for one in held.evidence),
        evidence_ids=tuple(one.id for one in held.evidence),
    )


def merged(same: list[Preference], memory: Memory) -> Preference:
    if len(same) == 1:
        return same[0]
    ids = {evidence_id for preference in same for evidence_id in preference.evidence_ids}
    evidence = sorted((memory.evidence[one] for one in ids), key=IN_ORDER)
    scopes = list(dict.fromkeys(preference.scope for preference in same))
    return replace(
        same[0],
        scope=None if None in scopes else "; ".join(filter(None, scopes[:3])),
        confidence=max(preference.confidence for preference in same),
        evidence=tuple(one.quote for one in evidence),
        evidence_ids=tuple(one.id for one in evidence),
    )


def _text(claim: Claim) -> str:
    """The claim as a line of a settings page."""
    text = describe(claim.stance, claim.subject, claim.attribute)
    if claim.stance.verbatim:
        text = text[0].upper() + text[1:] if text.split()[0].islower() else text
    elif claim.foreign:
        text = f"has a limit: {claim.subject}"
    elif claim.stance is Stance.REQUIRED and (diet := DIET.fullmatch(claim.subject)):
        text = f"keeps to a {diet[1].lower()} diet"
    elif claim.by_choice:
        text = f"rules out {claim.subject}"
    if claim.until and not claim.stance.verbatim:
        text += f" until {datetime.fromtimestamp(claim.until, UTC):%Y-%m-%d}"
    if claim.about:
        is_named = claim.about.istitle() or claim.about == SOMEONE_ELSE
        text = f"for {'' if is_named else 'their '}{claim.about}: {text}"
    return text


def _preference(
    claim: Claim, confidence: float, quotes: Mapping[str, str], scope: str | None
) -> Preference:
    stance = claim.stance
    return Preference(
        id=preference_id(claim),
        text=_text(claim),
        about=claim.about,
        until=datetime.fromtimestamp(claim.until, UTC) if claim.until else None,
        value=claim.subject,
        stance=stance,
        attribute=claim.attribute,
        kind=claim.kind,
        scope=scope,
        confidence=round(confidence, 3),
        evidence=tuple(quotes.values()),
        evidence_ids=tuple(quotes),
    )


def _stated(
    memory: Memory, vectors: Vectors, subjects: Iterable[tuple[str, ...]] | None
) -> Iterator[Preference]:
    books = memory.statements
    in_order = books.limits, books.told, books.tastes
    topics = books.about(subjects) if subjects is not None else chain(*in_order)
    for topic, agreeing in (
        (t, book[t]) for t in dict.fromkeys(topics) for book in in_order if t in book
    ):
        claim = agreeing[-1].claim
        # What was said of a value in view is listed with the choices, which may outweigh it.
        with_choices = topic.in_view and not claim.when and not claim.stance.bound
        implied = all(said.claim.part_of for said in agreeing)
        if with_choices or implied or claim.stance in (Stance.LESSER, Stance.LIFTED):
            continue
        switches = (books.tastes[one][-1] for one in books.switches if one in books.tastes)
        if not any(_supersedes(switch, agreeing[-1], vectors) for switch in switches):
            # A new claim on a topic makes a new list.
            if memory.listed.get(topic, [None])[0] is not agreeing:
                memory.listed[topic] = agreeing, _as_listed(agreeing)
            listed: Preference = memory.listed[topic][1]
            news = _news(claim, topic, books)
            yield replace(listed, text=listed.text + news) if news else listed


def _news(claim: Claim, topic: Topic, books: Statements) -> str:
    """What has been said since against a claim that still stands."""
    if claim.stance.verbatim and topic in books.amendments:
        return f" (since then: {'; '.join(map(_text, books.amendments[topic]))})"
    return SAID_TO_HAVE_ENDED if claim.stance.firm and topic in books.ending else ""


def _as_listed(agreeing: list[Said]) -> Preference:
    claim, latest = agreeing[-1]
    doubt = math.prod(
        0 if said.evidence.source == "setting" else 1 - min(said.claim.sure, SURE_OF_WORDS)
        for said in agreeing
    )
    quotes = {evidence.id: evidence.quote for _, evidence in agreeing}
    found = _preference(claim, 1 - doubt, quotes, claim.when)
    noted = latest.source == "note" and not claim.stance.firm
    return replace(found, text=f"noted: {claim.subject}") if noted else found


def _supersedes(switch: Said, earlier: Said, vectors: Vectors) -> bool:
    """Evidence from a form, or from format 2, does not name what it replaces."""
    new, old = switch.claim, earlier.claim
    same_scope = (new.when, new.kind, new.about) == (old.when, old.kind, old.about)
    if switch.evidence.at <= earlier.evidence.at or not same_scope:
        return False
    if new.attribute:
        return new.attribute == old.attribute and new.stance is old.stance is Stance.FAVOURITE
    both_liked = {new.stance, old.stance} <= {Stance.FAVOURITE, Stance.LIKED}
    return both_liked and float(vectors[new.subject] @ vectors[old.subject]) > RIVALS


def _inferred(
    memory: Memory, situation: Situation, vectors: Vectors, now: float, cited: int
) -> Iterator[Preference]:
    """Each cites its last `cited` pieces of evidence, or all of them if that is 0."""
    occasion, track = situation.occasion, situation.likeliest
    occasion = replace(
        occasion, options=tuple(o for o in occasion.options if o.family == situation.kind)
    )
    by_name = {stems(trait.words): value for value, trait in occasion.traits.items()}
    books = memory.statements
    said = [
        Said(replace(claim, value=value), evidence)
        for claim, evidence in (
            books.tastes[t][-1] for t in books.about(by_name) if t in books.tastes
        )
        if not claim.about
        if (value := claim.value or by_name.get(stems(claim.subject))) in occasion.traits
    ]
    known = [*track.posterior.columns]
    posterior = beliefs_about(memory, occasion, vectors, now, said, also=known).posterior
    values = [end for feature in known for end in _ends_of(feature)]
    for value, chances in zip(values, posterior.chances(values).T.tolist(), strict=True):
        for liked, confidence in zip((True, False), chances, strict=True):
            behind = track.support.get((value, liked), [])[-cited:]
            if not behind or confidence < PARAMETERS.listed_above:
                continue
            seen = (one.occasion.traits for one in reversed(behind) if one.occasion)
            trait = next((traits[value] for traits in seen if value in traits), None)
            claim = Claim(
                subject=trait.words if trait else value.name,
                stance=Stance.FAVOURITE if liked else Stance.DISLIKED,
                quote="",
                attribute=(trait.attribute if trait else value.slot.attribute) or None,
                kind=value.slot.kind or None,
            )
            everywhere = situation.is_general and not occasion.context
            general = everywhere or not (liked or occasion.described)
            quotes = {one.id: one.quote for one in behind}
            yield _preference(claim, confidence, quotes, None if general else occasion.wording)


def _ends_of(feature: Value) -> tuple[Value, ...]:
    is_slope = feature.slot.sort == "direction" and feature.slot.attribute
    return ends(feature.slot) if is_slope else (feature,)
