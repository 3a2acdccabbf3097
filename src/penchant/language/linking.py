"""Tie the subject of a claim to the values in view: by name first, then by meaning."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from anyio import to_thread

from penchant.domain.evidence import Claim, Stance
from penchant.domain.options import Option, Trait, Value, direction, ends
from penchant.domain.vectors import Vector, Vectors
from penchant.domain.words import folded, stems
from penchant.language.descriptions import INDIRECT, are_descriptions, read_against
from penchant.language.embedder import Embedder
from penchant.language.matching import find_names
from penchant.language.readers.base import Judgement, Reader

RELATED = 0.2
"""Under this likeness a statement and a value are unrelated, unless the reader is sure."""
SURE_OF_UNRELATED = 0.7
ITEMS_EMBEDDED = LIKEST = 200
PER_CLAIM, PER_REQUEST = 6, 24
"""How many values are read against one claim, and against all claims together."""


class Linker:
    """Links claims to the values of some options."""

    def __init__(
        self,
        traits: Mapping[Value, Trait],
        options: Sequence[Option],
        reader: Reader,
        embedder: Embedder,
    ) -> None:
        self._traits, self._reader, self._embedder = traits, reader, embedder
        self._by_stem: dict[str, list[Value]] = defaultdict(list)
        for value, trait in traits.items():
            for word in set(stems(trait.words)):
                self._by_stem[word].append(value)
        self._by_kind: dict[tuple[str, ...], list[Value]] = defaultdict(list)
        for option in options:
            self._by_kind[stems(option.family)].append(option.identity)

    def names_kind(self, claim: Claim) -> bool:
        """Whether the subject is a kind of option. "A bag" is any bag, and not the "tote bag"."""
        subject = stems(claim.subject)
        names = (stems(self._traits[value].words) for value in self._sharing_a_word(claim))
        return bool(subject) and subject in self._by_kind and subject not in names

    def named(self, claim: Claim) -> list[Value]:
        """The values whose whole name the claim's subject covers or is part of, longest only."""
        start, end = claim.start, claim.start + len(claim.subject)
        sharing = self._sharing_a_word(claim)
        matches = find_names(claim.sentence, (self._traits[value].words for value in sharing))
        found = {name for m in matches if m.start < end and m.end > start for name in m.names}
        values = {value for value in sharing if self._traits[value].words in found} or {
            value for value in sharing if value.name == folded(claim.subject)
        }
        # "A black strap" is not about the colour of the case.
        said = set(stems(claim.sentence))
        pointed = {v for v in values if v.slot.attribute and set(_attribute(v)) <= said}
        names = {value.name for value in pointed}
        return sorted(value for value in values if value in pointed or value.name not in names)

    def shortened(self, claim: Claim) -> list[Value]:
        """The values of whose name the subject is a part, as "the mint one" of "mint tea"."""
        words = set(stems(claim.subject))
        return [
            v for v in self._sharing_a_word(claim) if words <= set(stems(self._traits[v].words))
        ]

    async def link(self, claims: Sequence[Claim], known: Vectors) -> list[list[Claim]]:
        """For each claim, a copy for each value that it bears on. `known` saves embedding."""
        linked = await to_thread.run_sync(lambda: [*map(self._by_name, claims)])
        named_in: dict[str, set[Value]] = defaultdict(set)
        for claim in (claim for found in linked for claim in found):
            named_in[claim.sentence].update(filter(None, [claim.value]))

        # An attribute from a form is meant exactly, so there is nothing to infer.
        loose = [
            index
            for index, claim in enumerate(claims)
            if claim.stance.bound or not (claim.attribute or self.names_kind(claim))
        ]
        labels = {v: trait.words for v, trait in self._traits.items() if v.slot.sort == "label"}
        if len(labels) <= ITEMS_EMBEDDED and are_descriptions(labels.values()):
            whole = [i for i in loose if not claims[i].stance.bound and not linked[i]]
            said = [claims[index] for index in whole]
            read = await read_against(said, labels, self._reader, self._embedder) if said else []
            for index, found in zip(whole, read, strict=True):
                linked[index] += found
            loose = [index for index in loose if index not in whole]
        if not loose:
            return linked
        # Product names say little, and a long catalogue has thousands: there, only words count.
        few = sum(value.slot.sort == "item" for value in self._traits) <= ITEMS_EMBEDDED
        spoken_of = {v for index in loose for v in self._sharing_a_word(claims[index])}
        values = [value for value in self._traits if not value.slot.quiet]
        # An option that is named for its value would count twice.
        twins = {value.name for value in values}
        values += [
            value
            for value, trait in self._traits.items()
            if value.slot.sort == "item" and (few or value in spoken_of)
            if folded(trait.words) not in twins
        ]
        if not values:
            return linked
        texts = {self._phrase(value) for value in values} | {
            text for index in loose for text in (claims[index].subject, claims[index].sentence)
        }
        vectors = {**known, **await self._embedder.embed(texts - known.keys())}
        matrix = np.stack([vectors[self._phrase(value)] for value in values])
        places = {value: place for place, value in enumerate(values)}
        candidates: list[tuple[float, int, Value]] = []

        def weigh() -> None:
            for index in loose:
                if (claim := claims[index]).stance.bound:
                    linked[index] += self._bounded(claim, vectors)
                    continue
                scores = self._likest(claim, places, matrix, vectors)
                if linked[index] and claim.stance.positive:
                    # They like a value, and not each product that has it in its name.
                    scores = {v: one for v, one in scores.items() if v.slot.sort != "item"}
                worth_reading = self._worth_reading(claim, scores, named_in[claim.sentence])
                candidates.extend((score, index, value) for score, value in worth_reading)

        await to_thread.run_sync(weigh)
        best_claim: dict[tuple[str, Value], tuple[float, int]] = {}
        for score, index, value in sorted(candidates, reverse=True)[:PER_REQUEST]:
            best_claim.setdefault((claims[index].sentence, value), (score, index))
        verdicts = await self._reader.judge([(q, self._phrase(value)) for q, value in best_claim])
        for ((_, value), (score, index)), verdict in zip(best_claim.items(), verdicts, strict=True):
            if score < RELATED and max(verdict.favoured, verdict.disliked) < SURE_OF_UNRELATED:
                continue
            same_thing = value in self.shortened(claims[index])
            if implied := _implied(claims[index], verdict, same_thing=same_thing):
                linked[index].append(replace(implied, value=value))
        return linked

    def _by_name(self, claim: Claim) -> list[Claim]:
        if claim.stance.bound or claim.stance is Stance.STATED:
            return []
        if self.names_kind(claim):
            # A taste for a kind counts only where there is another to choose.
            own = self._by_kind[stems(claim.subject)] if len(self._by_kind) > 1 else []
            stance = Stance.LIKED if claim.stance is Stance.FAVOURITE else claim.stance
            reached = (value for value in own if self._within_reach(claim, value))
            return [replace(claim, value=value, stance=stance) for value in reached]
        exact = (value for value in self.named(claim) if self._is_all_of(claim, value))
        return [replace(claim, value=value) for value in exact]

    def _likest(
        self, claim: Claim, places: dict[Value, int], matrix: Vector, vectors: Vectors
    ) -> dict[Value, float]:
        """How like the claim the likest values are, and those that share a word with it."""
        alike = np.maximum(matrix @ vectors[claim.subject], matrix @ vectors[claim.sentence])
        values, sharing = [*places], self._sharing_a_word(claim)[:LIKEST]
        kept = {*np.argsort(-alike)[:LIKEST].tolist(), *(places[v] for v in sharing if v in places)}
        return {values[place]: float(alike[place]) for place in sorted(kept)}

    def _worth_reading(
        self, claim: Claim, alike: dict[Value, float], named: set[Value]
    ) -> list[tuple[float, Value]]:
        """The unnamed values that the claim is likeliest to bear on, with how likely."""
        containing = {*self.shortened(claim), *self.named(claim)}
        # If the sentence names one value, it is not about that value's rivals.
        related = {v.slot for v in alike if alike[v] > RELATED or self._reader.knows_the_world}
        meant = named | containing if claim.stance.positive else named
        open_slots = related - {value.slot for value in meant}
        if any(value.slot.attribute for value in named):
            # Nor is it about what the options happen to be called.
            open_slots = {slot for slot in open_slots if slot.attribute}
        scored = [
            (similarity + (value in containing), value)
            for value, similarity in alike.items()
            if value in containing
            or value.slot.sort == "direction"
            or (value.slot.quiet and similarity > 2 * RELATED and not named)
            or (value.slot in open_slots and not value.slot.quiet and not _rivals(claim, value))
            if value not in named and self._within_reach(claim, value)
        ]
        return sorted(scored, reverse=True)[:PER_CLAIM]

    def _sharing_a_word(self, claim: Claim) -> list[Value]:
        values = {value for word in stems(claim.subject) for value in self._by_stem.get(word, ())}
        return sorted(value for value in values if self._within_reach(claim, value))

    def _within_reach(self, claim: Claim, value: Value) -> bool:
        slot = value.slot
        if claim.kind and slot.kind and stems(claim.kind) != stems(slot.kind):
            return False
        return not (claim.attribute and slot.attribute) or folded(claim.attribute) == slot.attribute

    def _is_all_of(self, claim: Claim, value: Value) -> bool:
        """False for "red" in "red cars", unless the value is a car's."""
        covered = {*stems(self._traits[value].words), *_attribute(value), *stems(value.slot.kind)}
        return set(stems(claim.subject)) <= covered

    def _phrase(self, value: Value) -> str:
        return phrase(value, self._traits[value])

    def _bounded(self, claim: Claim, vectors: Vectors) -> list[Claim]:
        """Tie "under $50" to the number that it is about, if one stands out."""
        assert claim.number is not None
        sizes: dict[Value, list[float]] = defaultdict(list)
        for value, trait in self._traits.items():
            if value.slot.sort == "number" and self._within_reach(claim, value):
                low, _ = ends(direction(value.slot))
                sizes[low].append(abs(float(trait.given)))
        said = set(stems(claim.sentence))
        scores = {}
        for low, numbers in sizes.items():
            if claim.attribute or set(_attribute(low)) & said:
                scores[low] = 1.0
            elif min(numbers) / 4 <= claim.number <= max(numbers) * 4:
                scores[low] = float(vectors[low.name] @ vectors[claim.sentence])
        best = max(scores.values(), default=0.0)
        return [replace(claim, value=low) for low, score in scores.items() if score == best > 0.2]


def phrase(value: Value, trait: Trait) -> str:
    """The value in words that make sense alone."""
    needs_noun = value.slot.sort == "category" and len(stems(trait.words)) == 1
    return f"{trait.words} {value.slot.kind}".strip() if needs_noun else trait.words


def _attribute(value: Value) -> tuple[str, ...]:
    return stems(value.slot.attribute)


def _rivals(claim: Claim, value: Value) -> bool:
    """Whether they are two values of one attribute, as "left door" and "right door" are."""
    subject, name = stems(claim.subject), stems(value.name)
    differ = set(subject) - set(name) and set(name) - set(subject)
    return value.slot.sort == "category" and bool(differ) and subject[-1] == name[-1]


def _implied(claim: Claim, verdict: Judgement, *, same_thing: bool) -> Claim | None:
    """What the claim comes to for a value that it does not name."""
    favour = verdict.favoured
    sure = max(favour, verdict.disliked)
    if sure < 0.3:
        if not same_thing or claim.stance is Stance.STATED:
            return None
        sure, agrees = 0.7, True
    else:
        agrees = (favour > verdict.disliked) == claim.stance.positive
    if not agrees and favour > verdict.disliked and claim.stance is not Stance.STATED:
        # Not being what they dislike is no reason to want it.
        return None
    if not agrees or claim.stance is Stance.STATED:
        stance = Stance.LIKED if favour > verdict.disliked else Stance.DISLIKED
    elif claim.stance in (Stance.FAVOURITE, Stance.REQUIRED):
        # Several values can match, and only one can be the favourite.
        stance = Stance.LIKED
    else:
        stance = claim.stance
    return replace(claim, stance=stance, sure=round(min(sure, INDIRECT) * claim.sure, 2))
