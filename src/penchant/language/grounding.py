"""Understand words said within a turn: which option is meant, and what became of the choice."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace

from penchant.domain.checks import MAX_LIST
from penchant.domain.evidence import Claim, Evidence, Occasion, Stance
from penchant.domain.options import Option, Trait, Value
from penchant.domain.turns import Asked
from penchant.domain.words import folded
from penchant.language import hints
from penchant.language.embedder import Embedder
from penchant.language.linking import Linker
from penchant.language.pointers import position
from penchant.language.readers.base import Reader, Reading

EAGERNESS = {Stance.FAVOURITE: 3, Stance.LIKED: 2, Stance.FINE: 1}


def bare_name(text: str) -> Reading:
    claim = Claim(subject=text, stance=Stance.FAVOURITE, quote=text, lasting=False)
    return Reading(text=text, claims=(claim,))


async def read_in_view(
    text: str, occasion: Occasion, asked: Asked | None, reader: Reader
) -> Reading:
    """Read words that may name what is in view. A bare name needs no model, in any language."""
    names = [trait.words for trait in occasion.traits.values()]
    names += map(str, asked.question.choices if asked else ())
    pointing = asked is not None and position(text, len(asked.listed)) is not None
    if pointing or folded(text) in map(folded, names):
        return bare_name(text)
    return await reader.read(text, names, asked.question.text if asked else "")


async def ground(
    blank: Evidence,
    reading: Reading,
    asked: Asked | None,
    reader: Reader,
    embedder: Embedder,
    known: Container[Value] = (),
    met: Iterable[Value] = (),
    *,
    hint_chance: float = 1.0,
) -> Evidence:
    """Fill in `blank`, an answer to `asked` or else feedback, with what the words say.

    `known` are the values that the person has spoken of before, and `met` those that they have
    been shown. `hint_chance` is the most that the chance of a hint can be, before the words are
    read.
    """
    occasion = blank.occasion
    assert occasion is not None
    traits = dict(occasion.traits)
    if asked and asked.question.attribute:
        for value, choice in zip(asked.listed, asked.question.choices, strict=True):
            traits.setdefault(value, Trait(asked.question.attribute, choice, value.name))
    traits = _named_again(reading.text, met, traits) | traits
    shown = asked.listed if asked else blank.listed
    pointable = shown or [option.identity for option in occasion.options]
    linker = Linker(traits, occasion.options, reader, embedder)
    claims = await _linked(reading.claims, linker, traits, pointable, asked, embedder)

    evidence = replace(
        blank, one_off=reading.one_off, change=reading.change, listed=asked.listed if asked else ()
    )
    if asked and asked.confirms:
        agrees = False if any(claim.stance.firm for claim in claims) else reading.agrees
        lasting = tuple(claim for claim in claims if claim.lasting)
        return replace(
            evidence, claims=lasting, accepted=agrees, confirms=asked.confirms, listed=()
        )
    prior = min(hints.chance(blank, reading, claims, traits), hint_chance)
    if hinted := await hints.hinted(
        reading.text, hints.open_to(traits, asked), prior, reader, embedder
    ):
        # The reader's guesses at what else a hint means are worse than these.
        kept = [
            claim
            for claim in claims
            if claim.stance.firm
            or claim.stance is Stance.LIFTED
            or (claim.lasting and not claim.value and not asked)
        ]
        objects = reading.agrees is False and not asked
        return replace(
            evidence,
            claims=(*hinted, *kept),
            listed=(),
            change=evidence.change and not asked,
            accepted=False if objects and blank.accepted is None else blank.accepted,
        )
    if asked and asked.question.attribute and reading.indifferent:
        # "I don't mind" is about the attribute, and not only the few values that were named.
        rest = (v for v in traits if v.slot[:3] == asked.listed[0].slot[:3] and v not in known)
        evidence = replace(evidence, listed=tuple(dict.fromkeys([*asked.listed, *rest]))[:MAX_LIST])
    if asked:
        claims += _yes_or_no(reading, asked, claims)
    by_identity = {option.identity: option for option in occasion.options}
    offered = occasion.option(blank.offered)
    wanted = _pick(claims, by_identity, praised=reading.agrees is True and not asked)
    # A pick among options is recorded as such, and says nothing of a label for good.
    claims = [c for c in claims if c.lasting or not (c.value and c.value in by_identity and wanted)]
    evidence = replace(evidence, claims=tuple(claims))
    if asked:
        return replace(
            evidence,
            wanted=wanted.id if wanted else None,
            wanted_none=reading.wants_none and not wanted and bool(asked.option_ids),
            indifferent=reading.indifferent and not any(claim.value for claim in claims),
        )
    if blank.wanted:
        return evidence
    accepted = (
        _verdict(reading, claims, offered, wanted) if blank.accepted is None else blank.accepted
    )
    return replace(
        evidence,
        accepted=accepted,
        wanted=wanted.id if wanted and wanted is not offered else None,
        wanted_none=reading.wants_none and not wanted and occasion.allow_none,
    )


def _named_again(
    text: str, met: Iterable[Value], traits: Mapping[Value, Trait]
) -> dict[Value, Trait]:
    """The values in the text that are not on offer now, though their attribute is in view."""
    attributes = {v.slot: t.attribute for v, t in traits.items() if v.slot.sort == "category"}
    named = (value for value in met if value.slot in attributes and value.name in folded(text))
    return {value: Trait(attributes[value.slot], value.name, value.name) for value in named}


async def _linked(
    claims: Sequence[Claim],
    linker: Linker,
    traits: Mapping[Value, Trait],
    pointable: Sequence[Value],
    asked: Asked | None,
    embedder: Embedder,
) -> list[Claim]:
    slots = {value.slot for value in asked.listed} if asked else set()
    linked = []
    for claim in claims:
        if claim.stance is Stance.STATED or linker.names_kind(claim):
            linked.append(claim)
            continue
        values = [] if claim.stance.bound else linker.named(claim)
        place = position(claim.subject, len(pointable))
        if not values and not claim.stance.bound:
            values = linker.shortened(claim) if place is None else [pointable[place]]
        values = [value for value in values if value.slot in slots] or values
        if place is not None and values and not values[0].slot.attribute:
            # "Option B" will be something else next time.
            claim = replace(claim, lasting=False)
        elif place is not None and values:
            claim = replace(claim, subject=traits[values[0]].words)
        if len(values) > 1 and claim.stance is Stance.FAVOURITE:
            claim = replace(claim, stance=Stance.LIKED)
        found = [replace(claim, value=value) for value in values]
        if not found:
            (found,) = await linker.link([claim], {})
            found = [one for one in found if one.sure > 0.6]
            found = [one for one in found if one.value and one.value.slot in slots] or found[:1]
        categories = [slot for slot in slots if slot.sort == "category"]
        if categories and not found and not claim.stance.bound:
            # Asked about an attribute, people name values that are not on offer.
            listed = [traits[value].words for value in pointable]
            vectors = await embedder.embed([claim.subject, *listed])
            alike = max(vectors[claim.subject] @ vectors[words] for words in listed)
            if alike > embedder.cutoffs.answering_value:
                found = [replace(claim, value=Value(categories[0], folded(claim.subject)))]
        # A limit is about what the person named, whatever it was taken to mean here.
        general = claim.stance.firm or claim.stance is Stance.LIFTED
        linked += [claim] if general or not found else found
    return linked


def _yes_or_no(reading: Reading, asked: Asked, claims: list[Claim]) -> list[Claim]:
    """What "yes", "no" or "none of those" says of the values that the question listed."""
    spoken_of = {claim.value for claim in claims}
    values = [value for value in asked.listed if value not in spoken_of]
    if reading.wants_none and not asked.option_ids:
        stance = Stance.DISLIKED
    elif reading.agrees is None or claims:
        return []
    elif len(asked.listed) == 1:
        stance = Stance.FINE if reading.agrees else Stance.DISLIKED
    elif {type(choice) for choice in asked.question.choices} == {bool}:
        values = [asked.listed[asked.question.choices.index(reading.agrees)]]
        stance = Stance.FAVOURITE
    else:
        return []
    return [
        Claim(subject=v.name, stance=stance, quote=reading.text, value=v, lasting=False)
        for v in values
    ]


def _pick(claims: list[Claim], by_identity: dict[Value, Option], *, praised: bool) -> Option | None:
    """The one option that the words favour most. After praise, a taste is not a correction."""
    scores = {
        claim.value: (EAGERNESS[claim.stance], not claim.lasting)
        for claim in claims
        if claim.value and claim.value in by_identity and claim.stance in EAGERNESS
        if not (praised and claim.lasting)
    }
    top = [value for value, score in scores.items() if score == max(scores.values())]
    return by_identity[top[0]] if len(top) == 1 else None


def _verdict(
    reading: Reading, claims: list[Claim], offered: Option | None, wanted: Option | None
) -> bool | None:
    """Whether the person accepted what the agent did."""
    if wanted:
        return wanted is offered
    if offered is None:
        return True if reading.wants_none else reading.agrees
    has = offered.traits.keys()
    if reading.wants_none or any(c.value in has and not c.stance.positive for c in claims):
        return False
    slots = {value.slot for value in has}
    missing = (c for c in claims if c.value and c.value.slot in slots and c.value not in has)
    if reading.agrees is None and any(claim.stance is Stance.FAVOURITE for claim in missing):
        return False
    return reading.agrees
