"""Score: which options the person would like best, by all that is believed of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from anyio import to_thread

from penchant.beliefs import crowd
from penchant.beliefs.combined import Beliefs, beliefs_about
from penchant.beliefs.features import slope
from penchant.beliefs.forecast import SHORTLIST, expected_weights, veto_cost
from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.rewordings import Entailed, in_doubt
from penchant.beliefs.situations import labels
from penchant.beliefs.statements import Said
from penchant.domain.constraints import Constraints
from penchant.domain.evidence import Claim, Evidence, Occasion, Stance
from penchant.domain.options import Option, Slot, Value
from penchant.domain.roles import Role
from penchant.domain.turns import TurnRecord
from penchant.domain.vectors import Vectors
from penchant.domain.words import folded, stems
from penchant.language import notes
from penchant.language.descriptions import are_descriptions
from penchant.language.linking import Linker
from penchant.language.requests.index import Index, Numbers, value_name
from penchant.limits.policy import ban_of
from penchant.limits.spotting import is_among
from penchant.pipeline.filter import Fit
from penchant.pipeline.services import Services
from penchant.stores.people import Person, texts_of

HINT = 0.7
"""How sure a loose wish can be. What the person is known to choose outweighs it."""
MOST_SAMPLED = 200
"""How many options of a long list stand for the rest."""


async def beliefs_for(
    person: Person, record: TurnRecord, fit: Fit, options: Sequence[Option], services: Services
) -> Beliefs:
    """The beliefs about these options, with the turn's loose wishes and answers."""
    occasion = replace(record.occasion, options=tuple(options), candidates=())
    constraints, statements = record.constraints or Constraints(), person.memory.statements
    request = Evidence(id=f"{record.id}/request", at=record.at, source="request")
    answers = [*filter(None, (person.memory.evidence.get(a.question.id) for a in record.asked))]
    standing = [
        latest
        for *_, latest in statements.tastes.values()
        if not latest.claim.about or is_among(latest.claim.about, constraints.people)
    ]
    # A vow is a dislike too. What it rules out has gone already, but the like of it may be here.
    vows = (agreeing[-1] for agreeing in statements.limits.values() if not agreeing[-1].claim.about)
    prose = are_descriptions(option.label for option in options)
    standing += [
        vow for vow in vows if prose or not (vow.claim.foreign or ban_of(vow.claim, services.foods))
    ]
    said = [one for one in standing if one.claim.value in occasion.traits]
    loose = [one for one in standing if one.claim.value is None]
    if statements.notes:
        said += await notes.read_against(statements.notes, occasion.traits, services.reader)
        loose = [one for one in loose if one.evidence.source != "note"]
    loose += [
        Said(replace(wish, sure=min(wish.sure, HINT if wish.stance.positive else 1)), request)
        for wish in constraints.wishes
    ]
    if loose:
        linker = Linker(occasion.traits, options, services.reader, services.embedder)
        linked = await linker.link([one.claim for one in loose], person.vectors)
        said += [Said(c, one.evidence) for one, own in zip(loose, linked, strict=True) for c in own]
        said += await _in_descriptions(loose, record, options, services)
    # A person of whom nothing is known costs no embedding.
    needed = (
        texts_of(occasion) if person.memory.learner.situations else [occasion.wording] * bool(said)
    )
    conditions = (one.claim.when for one in said if one.claim.when)
    vectors = await services.people.vectors(person, [*needed, *conditions])
    ballots = {*crowd.ballots(occasion)} if services.pooling else ()
    tally = await services.ledger.tally(person.user, ballots) if ballots else None
    entailed = await _entailed(person, occasion, vectors, services)
    given = services.clock(), said, answers, tally, entailed
    beliefs = await to_thread.run_sync(beliefs_about, person.memory, occasion, vectors, *given)
    places = record.occasion.catalogue.places
    leaning = [option for option in options if fit.leanings[places[option.id]]]
    remembered = (one.claim for one in said if one.evidence is not request)
    order = constraints.order if constraints.order and constraints.order.after_tastes else None
    return replace(beliefs, order=order, favoured=_favoured(leaning, options, remembered))


async def _entailed(
    person: Person, occasion: Occasion, vectors: Vectors, services: Services
) -> Entailed:
    """Ask the local reader which known label each new one stands for, where that is in doubt."""
    situations, in_view = person.memory.learner.situations, labels(occasion)
    if not situations or not in_view or len(in_view) > SHORTLIST:
        return {}

    def candidates() -> tuple[dict[Value, str], list[tuple[Value, Value]]]:
        likeliest, *_ = situations.tracks(occasion, occasion.options[0].family, vectors)
        return likeliest.labels, in_doubt(in_view, likeliest.labels, vectors)

    known, pairs = await to_thread.run_sync(candidates)
    wishes = [(f"{known[old]}, please.", in_view[new]) for new, old in pairs]
    verdicts = await services.local_reader.judge(wishes)
    return {pair: one.favoured - one.disliked for pair, one in zip(pairs, verdicts, strict=True)}


def _favoured(leaning: list[Option], options: Sequence[Option], said: Iterable[Claim]) -> set[str]:
    """A passing word of the request counts only on a matter where they have stated no liking."""
    liked = {claim.value.slot.attribute for claim in said if claim.value and claim.stance.positive}
    others = frozenset().union(*(option.values for option in options if option not in leaning))
    own = {value.slot.attribute for option in leaning for value in option.values - others}
    return set() if own and own <= liked else {option.id for option in leaning}


async def _in_descriptions(
    loose: Sequence[Said], record: TurnRecord, options: Sequence[Option], services: Services
) -> list[Said]:
    """A taste counts for each option whose free text names it, and a wish for the most like it."""
    if Role.TEXT not in record.occasion.roles.values():
        return []
    catalogue, said = record.occasion.catalogue, []
    described = Index.of(catalogue).words.described
    for claim, evidence in (one for one in loose if not one.claim.stance.bound):
        naming = [set(described.get(word, ())) for word in stems(claim.subject)]
        found = [o for o in options if all(catalogue.places[o.id] in own for own in naming)]
        if not found and not claim.lasting and claim.stance.positive:
            vectors = await services.embedder.embed([claim.subject, *(o.listing for o in options)])
            alike = {o: float(vectors[o.listing] @ vectors[claim.subject]) for o in options}
            best = max(options, key=alike.__getitem__)
            found = [best] if alike[best] >= services.embedder.cutoffs.described else []
        stance = Stance.LIKED if claim.stance is Stance.FAVOURITE else claim.stance
        sure = claim.sure * (HINT if stance.positive else 1)
        said += [
            Said(replace(claim, value=o.identity, stance=stance, sure=sure), evidence)
            for o in found
        ]
    return said


async def worths(
    person: Person, record: TurnRecord, fit: Fit, places: Sequence[int], services: Services
) -> Numbers:
    """The rough worth of every option in the catalogue, for any number of `places` in it.

    Beliefs are worked out for a sample, and a value is then worth the same wherever it stands.
    """
    index, worth = Index.of(record.occasion.catalogue), PARAMETERS.leaning * fit.leanings
    sample = [
        index.catalogue[place] for place in await to_thread.run_sync(_sample, person, index, places)
    ]
    beliefs = await beliefs_for(person, record, fit, sample, services)
    traits = {value: (trait, o) for o in sample for value, trait in o.traits.items()}
    weights = expected_weights(beliefs)
    # A value outside the sample is taken to be worth what the prior says, so that counts as zero.
    usual = expected_weights(replace(beliefs, posterior=beliefs.posterior.unlearned()))
    of_kind = {kind: index.mask(own) for kind, own in index.kinds.items()}
    for value, (trait, option) in traits.items():
        column = index.columns.get(trait.attribute or "")
        if value not in weights or not (own := weights[value] - usual[value]):
            continue
        if column is None:
            worth[index.catalogue.places[option.id]] += own
        elif holders := column.values.get(value_name(trait.given)):
            worth[holders] += own * of_kind.get(value.slot.kind, index.kindless)[holders]
    for slot in {slot for option in sample for slot in option.numbers}:
        own_kind = of_kind.get(slot.kind, index.kindless)
        worth += _by_number(slot, weights[slope(slot)], beliefs, index) * own_kind
    return worth


def _by_number(slot: Slot, weight: float, beliefs: Beliefs, index: Index) -> Numbers:
    column = next(c for c in index.columns.values() if folded(c.attribute) == slot.attribute)
    if (numbers := column.numbers) is None:
        return np.zeros(index.size)
    worth: Numbers = weight * np.nan_to_num(beliefs.scales[slot].standardised(numbers))
    for bound in (b for b in beliefs.bounds if b.value and b.value.slot == slot):
        number = bound.number or 0
        past = numbers > number if bound.stance is Stance.AT_MOST else numbers < number
        worth += past * veto_cost(bound.sure)
    return worth


def _sample(person: Person, index: Index, places: Sequence[int]) -> list[int]:
    """Options that have whatever the person has spoken of or chosen, and then a spread."""
    among, memory = index.mask(places), person.memory
    values: list[Value] = [*memory.spoken_of, *memory.learner.last_chosen]
    names = [value.name.partition("\n")[0] for value in values]
    names += [said[-1].claim.subject for said in memory.statements.tastes.values()]
    words = dict.fromkeys(word for name in reversed(names) for word in stems(name))
    known = index.words.named, index.words.described
    rare_first = sorted((table[w] for w in words for table in known if w in table), key=len)
    chosen = [
        place
        for holders in rare_first[: MOST_SAMPLED // 2]
        for place in np.array(holders)[among[holders]][: 2 if len(holders) > 8 else 8].tolist()
    ]
    return list(dict.fromkeys([*chosen, *spread(index, places)]))[:MOST_SAMPLED]


def spread(index: Index, places: Sequence[int]) -> list[int]:
    """A shortlist in the given order, which still has an option for each usual value."""
    if len(places) <= SHORTLIST:
        return list(places)
    rank = np.full(index.size, len(places))
    rank[places] = np.arange(len(places))
    firsts = [int(rank[holders].min()) for holders in index.usual_values]
    ranks = [*range(SHORTLIST // 2), *sorted(firsts), *range(SHORTLIST)]
    kept = [one for one in dict.fromkeys(ranks) if one < len(places)][:SHORTLIST]
    return [int(places[one]) for one in sorted(kept)]
