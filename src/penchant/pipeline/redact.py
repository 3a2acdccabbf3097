"""What is left of a person's evidence and turns once a preference is forgotten."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from functools import reduce
from operator import is_
from typing import Any

from anyio import to_thread

from penchant.beliefs.erasure import checks_against, restated, without
from penchant.beliefs.memory import Memory
from penchant.beliefs.preferences import preferences
from penchant.domain.constraints import Constraints
from penchant.domain.evidence import Evidence, Stance
from penchant.domain.options import Option
from penchant.domain.preferences import Preference
from penchant.domain.turns import Asked, Mark, TurnRecord
from penchant.domain.words import stems
from penchant.language.readers.structure import GAP
from penchant.language.requests.lexicon import telling_stems
from penchant.pipeline.services import Services
from penchant.rubrics.criteria import standard
from penchant.stores.people import Person, texts_of

FORGOTTEN = "(forgotten)"
ROUNDS = 4
"""How often the other preferences are checked and mended."""


async def redacted(
    person: Person,
    gone: Sequence[Preference],
    turns: list[TurnRecord],
    asking: Evidence | None,
    services: Services,
) -> tuple[list[Evidence], list[TurnRecord]]:
    """The evidence and turns without `gone`, and with no other preference changed.

    One click can teach several tastes. Any that would go with it is restated, and any that
    the forgotten one had put an end to is erased too.
    """
    evidence, now = [*person.memory.evidence.values()], services.clock()
    held = await to_thread.run_sync(preferences, person.memory, person.vectors, now)
    kept = {one.id: one for one in held if all(one.id != other.id for other in gone)}
    erasing = gone
    for _ in range(ROUNDS):
        for preference in erasing:
            evidence, turns = without_preference(preference, evidence, turns, asking)
        listed, stored = await _listed(evidence, person, services), {one.id for one in evidence}
        lost = (one for name, one in kept.items() if name not in listed)
        again = filter(None, (restated(one, person.memory.evidence) for one in lost))
        if restored := [_without_request(one, gone) for one in again if one.id not in stored]:
            evidence, erasing = [*evidence, *restored], []
        elif not (erasing := [p for n, p in listed.items() if n not in kept and _is_taste(p)]):
            break
    return evidence, turns


async def _listed(
    evidence: list[Evidence], person: Person, services: Services
) -> dict[str, Preference]:
    texts = (text for one in evidence for text in texts_of(one.occasion, one))
    memory, vectors = Memory(), await services.people.vectors(person, texts)
    await to_thread.run_sync(memory.extend, evidence, vectors)
    memory.expire(now := services.clock())
    return {one.id: one for one in await to_thread.run_sync(preferences, memory, vectors, now)}


def _is_taste(preference: Preference) -> bool:
    stance = preference.stance
    return not (stance.firm or stance.verbatim or stance is Stance.WRITING)


def _without_request(evidence: Evidence, gone: Sequence[Preference]) -> Evidence:
    assert evidence.occasion is not None
    if not any(_names(preference, evidence.occasion.request) for preference in gone):
        return evidence
    return replace(evidence, occasion=replace(evidence.occasion, request=FORGOTTEN))


def without_preference(
    preference: Preference,
    evidence: Sequence[Evidence],
    turns: Sequence[TurnRecord],
    asking: Evidence | None = None,
) -> tuple[list[Evidence], list[TurnRecord]]:
    """The evidence and the turns as they must be once `preference` is forgotten."""
    left = list(zip(evidence, without(preference, evidence), strict=True))
    # A taste that was stated in a request is also in the words of that request.
    telling = [one for one, rest in left if rest is not one] + ([asking] if asking else [])
    told = {part.strip() for one in telling for part in (one.text or "").split(GAP)} - {""}

    def tells(request: str) -> bool:
        """A message is stored without what was pasted into it, and its turn is stored whole."""
        return request.strip() in told or (
            _names(preference, request) and any(words in request for words in told)
        )

    def reworded(record: Any) -> Any:
        if record.occasion is None or not tells(record.occasion.request):
            return record
        return replace(record, occasion=replace(record.occasion, request=FORGOTTEN))

    def repeats(turn: TurnRecord) -> bool:
        """What was written with the preference in hand, or in reply to it, may repeat it."""
        text = turn.text or ""
        named = _spells_out(preference, text) or (turn.expires and _names(preference, text))
        return bool(named) or tells(turn.occasion.request) or not cited.isdisjoint(turn.because)

    def quotes(asked: Asked) -> bool:
        """A question on one limit quotes the whole sentence that stated it."""
        said = (claim.quote for one in telling for claim in one.claims)
        repeated = asked.confirms and any(words in asked.question.text for words in said)
        return bool(repeated) or checks_against(preference, asked.confirms)

    quiet = (turn for turn in turns if not any(map(quotes, turn.asked)))
    cited = set(preference.evidence_ids)
    blanked = (
        replace(
            turn,
            text=None if repeats(turn) else turn.text,
            marks=tuple(mark for mark in turn.marks if not _marks(preference, mark)),
            plan=() if preference.stance is Stance.WRITING else turn.plan,
            withheld=tuple(one for one in turn.withheld if one.limit not in cited),
            unmet=tuple(said for said in turn.unmet if not _names(preference, said)),
            constraints=turn.constraints and _without(preference, turn.constraints, told),
        )
        for turn in quiet
    )
    kept = (
        replace(one, asked="") if _names(preference, one.asked) else one for _, one in left if one
    )
    erased = _own_sentences(preference, telling)
    return (
        [_without_copies(reworded(one), erased) for one in kept],
        [_without_copies(reworded(turn), erased) for turn in blanked],
    )


def _own_sentences(preference: Preference, telling: Sequence[Evidence]) -> list[str]:
    """What they said of it, longest first. A bare name may be that of an option, which stays."""
    said = {words for one in telling for words in (one.text, *(c.quote for c in one.claims))}
    shown = (option for one in telling if one.occasion for option in one.occasion.options)
    names = {*stems(preference.value), *(word for one in shown for word in stems(one.description))}
    own = (w for w in said if w and _spells_out(preference, w) and not names >= {*stems(w)})
    return sorted(own, key=len, reverse=True)


def _without_copies(part: Any, sentences: Sequence[str]) -> Any:
    """Every text in a record is searched, so that no field can keep a copy, today or later."""
    if isinstance(part, str):
        found = (sentence for sentence in sentences if sentence in part)
        return reduce(lambda text, sentence: text.replace(sentence, FORGOTTEN), found, part)
    if type(part) is tuple:
        cleaned = tuple(_without_copies(one, sentences) for one in part)
        return part if all(map(is_, cleaned, part)) else cleaned
    if not is_dataclass(part) or isinstance(part, Option | type):
        return part
    own = {one.name: getattr(part, one.name) for one in fields(part) if one.init}
    new = {name: _without_copies(old, sentences) for name, old in own.items()}
    return part if all(map(is_, new.values(), own.values())) else replace(part, **new)


def _without(preference: Preference, constraints: Constraints, told: set[str]) -> Constraints:
    """The constraints of a search, less those that came of the words that are forgotten."""
    return replace(
        constraints,
        conditions=tuple(c for c in constraints.conditions if not _names(preference, c.said)),
        wishes=tuple(
            wish
            for wish in constraints.wishes
            if wish.quote not in told and not _names(preference, wish.quote)
        ),
    )


def _names(preference: Preference, text: str) -> bool:
    return not (telling_stems(preference.value) or {*stems(preference.value)}).isdisjoint(
        stems(text)
    )


def _spells_out(preference: Preference, text: str) -> bool:
    own = telling_stems(preference.value) or {*stems(preference.value)}
    return preference.stance is not Stance.WRITING and own <= {*stems(text)}


def _marks(preference: Preference, mark: Mark) -> bool:
    """Whether the mark is for this criterion, perhaps as it stood earlier, or for one naming it."""
    if preference.stance is not Stance.WRITING:
        return _spells_out(preference, mark.criterion)
    return standard(preference.value, "").matter == standard(mark.criterion, "").matter
