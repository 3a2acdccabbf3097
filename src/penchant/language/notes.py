"""Notes about a person, in the third person: what they claim, and which values they name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from anyio import to_thread

from penchant.beliefs.statements import Said
from penchant.domain.evidence import OPENINGS, Claim, Evidence, Stance
from penchant.domain.options import Trait, Value
from penchant.domain.words import WORD, stems
from penchant.language.matching import Matcher
from penchant.language.readers.base import Judge, Reading
from penchant.language.readers.passages import SENTENCE_END

SECOND_HAND, NAMED = 0.85, 0.96
"""How sure a note's own claims can be, and its word on a value in view."""
AGAINST, SILENT = 0.93, 0.03
GAP = 3
"""How many other words may stand among those of a name, as in "4 or 5 star"."""
MOST_READ = 24
PERSON = r"(?:the )?(?:user|customer|client)"
SUBJECT = re.compile(
    rf"\b(?:{PERSON}|he|she|^they)\b(?!')((?: \w+ly| also| often| always| never)? )(\w+)", re.I
)
OWNER = re.compile(rf"\b(?:{PERSON}'s|his|her|their)\b", re.IGNORECASE)
NO_SUBJECT = re.compile(r"^(?=(?:has|is|does|was|can|cannot|must)\b)", re.IGNORECASE)
VERBS = {"is": "am", "are": "am", "has": "have", "does": "do", "was": "was", "goes": "go"}


def first_person(sentence: str) -> str:
    """The note as the person would say it, which is what readers know.

    >>> first_person("The user often books her seat early.")
    'I often book my seat early.'
    >>> first_person("Has coeliac disease")
    'I have coeliac disease'
    """

    def speaking(found: re.Match[str]) -> str:
        verb = found[2].lower()
        return f"I{found[1]}{VERBS.get(verb) or re.sub(r'(?<!s)s$', '', verb)}"

    return SUBJECT.sub(speaking, OWNER.sub("my", NO_SUBJECT.sub("She ", sentence)))


def as_spoken(note: str) -> str:
    return " ".join(map(first_person, _sentences(note)))


def _sentences(note: str) -> list[str]:
    return [one for one in SENTENCE_END.split(note.strip()) if WORD.search(one)]


def claims_in(note: str, kind: str | None, reading: Reading) -> tuple[Claim, ...]:
    """Each sentence, kept whole; and any hard limit in the `reading` of the note as spoken."""
    sentences = _sentences(note)
    limits = (
        replace(
            claim,
            quote=next((one for one in sentences if claim.subject in one), note),
            start=len(OPENINGS[claim.stance]),
            restated=True,
        )
        for claim in reading.claims
        if claim.lasting and claim.stance.firm
    )
    whole = (
        Claim(subject=one, stance=Stance.STATED, quote=one, sure=SECOND_HAND, kind=kind)
        for one in sentences
    )
    return (*limits, *whole)


async def read_against(
    notes: Sequence[Evidence], traits: Mapping[Value, Trait], judge: Judge
) -> list[Said]:
    """What the notes say of the values that they name. Of rivals, the first is the favourite."""
    found = await to_thread.run_sync(_named, notes, traits)
    pairs = [
        (first_person(sentence), traits[value].words) for value, (sentence, _) in found.items()
    ]
    said, taken = [], set()
    for (value, (sentence, note)), verdict in zip(
        found.items(), await judge.judge(pairs), strict=True
    ):
        if verdict.disliked > AGAINST:
            stance = Stance.DISLIKED
        elif verdict.favoured > SILENT:
            stance = Stance.FINE if value.slot in taken else Stance.FAVOURITE
            taken.add(value.slot)
        else:
            continue
        claim = Claim(
            subject=traits[value].words, stance=stance, quote=sentence, value=value, sure=NAMED
        )
        said.append(Said(claim, note))
    return said


def _named(
    notes: Sequence[Evidence], traits: Mapping[Value, Trait]
) -> dict[Value, tuple[str, Evidence]]:
    """The latest sentence that names each value, with its note."""
    found: dict[Value, tuple[str, Evidence]] = {}
    for note in reversed(notes):
        names = {
            value: trait.words
            for value, trait in traits.items()
            if not value.slot.quiet and value.slot.sort != "direction"
            if not (note.kind and value.slot.kind) or stems(note.kind) == stems(value.slot.kind)
        }
        for value, sentence in _mentions(note.text or "", names) if names else ():
            if len(found) < MOST_READ:
                found.setdefault(value, (sentence, note))
    return found


def _mentions(note: str, names: Mapping[Value, str]) -> Iterator[tuple[Value, str]]:
    """In the note's order. "Fiction" is not named by "science fiction", if that is in view too."""
    matcher, values = Matcher(names.values()), defaultdict(list)
    for value, name in names.items():
        values[name].append(value)
    for sentence in SENTENCE_END.split(note):
        matches = [*matcher.find(sentence), *matcher.scattered(sentence, GAP)]
        for match in sorted(matches, key=attrgetter("start")):
            yield from ((value, sentence) for name in match.names for value in values[name])
