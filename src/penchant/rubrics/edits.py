"""What an edit shows of a person's standards. A corrected fact shows nothing."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, pairwise

from penchant.domain.words import LINKING_WORDS
from penchant.language.embedder import Cutoffs, in_eight_bits
from penchant.language.requests.lexicon import telling_stems
from penchant.rubrics.manners import SPELLING
from penchant.rubrics.measures import (
    AVERAGES,
    CHOSEN,
    DEVICES,
    GREETING,
    INCIDENTAL,
    SIGN_OFF,
    SIGNATURE,
    WORDING,
)
from penchant.rubrics.parsing import MANNERS
from penchant.rubrics.prose import WORD, Prose, words_of
from penchant.rubrics.rules import NEXT_LINE, Rule, rounded
from penchant.rubrics.varieties import americanised

CLEAR, LIKELY, POSSIBLE = 0.8, 0.55, 0.42
"""How sure a sign is: enough for the rubric at once, the second time, and the third."""
FACT = re.compile(
    r"\d|\b(?:to(?:day|morrow|night)|yesterday|morning|afternoon|evening|noon|next|last|not|"
    r"weeks?|months?|years?|one|two|three|four|five|six|seven|eight|nine|ten)\b"
)
SAME_WORDS = 0.3
"""An edited text keeps this share of the telling words, unless it is like the draft in meaning."""
CLEARLY_MOVED = 0.4
TONES = ("hedge", "warm", "gushing", "jargon")
LONGEST_PHRASE, LONGEST_SENTENCE, MOST_WORDINGS = 3, 12, 12

Sign = tuple[Rule, float]


def signs(draft: Prose, edited: Prose, task: str) -> list[Sign]:
    """`task` has the words of the request, which are facts and not a choice of words."""
    growth = len(edited.words) / max(len(draft.words), 1)
    devices, manners = [*_devices(draft, edited, growth)], [*_manners(draft, edited)]
    length = [*_length(draft, edited, growth)]
    # One change brings others with it. To cut a text short is to object to none of its sentences.
    splits = any(rule.measure in ("semicolons", "dashes", "bullet points") for rule, _ in devices)
    wordings = _wordings(draft, edited, Prose(task), whole=not (length or manners))
    return [
        *devices,
        *_frame(draft, edited, shortened=bool(length) and growth < 1),
        *length,
        *(() if splits else _sentence_length(draft, edited, growth)),
        *manners,
        *islice(wordings, MOST_WORDINGS),
    ]


def is_another_text(draft: Prose, edited: Prose) -> bool:
    """Whether they wrote something else in the draft's place, which says nothing of its style."""
    old, new = telling_stems(draft.body), telling_stems(edited.body)
    if len(old & new) >= SAME_WORDS * min(len(old), len(new)):
        return False
    first, second = in_eight_bits([draft.body, edited.body])
    return bool(first @ second < Cutoffs.same_text)


def _manners(draft: Prose, edited: Prose) -> Iterator[Sign]:
    """One mail may call for thanks or an apology, so those count for less when they are added."""
    moved = list[str]()
    for rule in MANNERS.values():
        before, after = rule.mark(draft), rule.mark(edited)
        if rule.measure == SPELLING:
            respelt = {*map(americanised, draft.tally.keys() - edited.tally.keys())}
            if before < after and respelt & {*map(americanised, edited.tally)}:
                yield rule, CLEAR if len(respelt) > 1 else LIKELY
        elif before < 0.5 < after and after - before > CLEARLY_MOVED:
            called_for = rule.at_least and rule.measure in ("apology", "thanks", "hedge")
            # Tone goes with an apology or a pleasantry that is cut, and is then not their point.
            if rule.measure not in TONES or {"apology", "smalltalk"}.isdisjoint(moved):
                yield rule, POSSIBLE if called_for else LIKELY
            moved.append(rule.measure)


def _devices(draft: Prose, edited: Prose, growth: float) -> Iterator[Sign]:
    pairs = {*pairwise(edited.words)}
    cut = Prose(". ".join(one for one in draft.sentences if not _is_kept(words_of(one), pairs)))
    for device in (*CHOSEN, *INCIDENTAL):
        before, after = DEVICES[device](draft), DEVICES[device](edited)
        if before and not after:
            if device in CHOSEN or before > DEVICES[device](cut):
                yield Rule(device, False, 0), CLEAR if growth > 0.8 or before > 1 else LIKELY
        elif after > before:
            meant = device in CHOSEN and not before and (growth < 1.2 or after > 1)
            yield Rule(device, True, 1), CLEAR if meant else POSSIBLE


def _frame(draft: Prose, edited: Prose, *, shortened: bool) -> Iterator[Sign]:
    if edited.greeting != draft.greeting:
        words = tuple(filter(None, [edited.greeting]))
        yield Rule(GREETING, bool(words), len(words), words), CLEAR
    if edited.closing[:1] != draft.closing[:1]:
        words = edited.closing[:1]
        sure = POSSIBLE if shortened and not words else CLEAR
        yield Rule(SIGN_OFF, bool(words), len(words), words), sure
    for line in edited.closing[1:2]:
        if line not in draft.closing:
            yield Rule(WORDING, True, 1, (line,)), CLEAR
    if edited.signature and edited.signature != draft.signature:
        lines = tuple(" ".join(line.replace(NEXT_LINE, "/").split()) for line in edited.signature)
        yield Rule(SIGNATURE, True, 1, lines), CLEAR


def _length(draft: Prose, edited: Prose, growth: float) -> Iterator[Sign]:
    length, cut = len(edited.words), len(draft.words) - len(edited.words)
    if growth <= 0.85 and cut >= 10:
        most = round(rounded(length * 1.1, up=True))
        yield Rule("words", False, most), CLEAR if growth <= 0.7 else LIKELY
    elif growth >= 1.4 and cut <= -20:
        yield Rule("words", True, round(rounded(length * 0.8, up=False))), LIKELY


def _sentence_length(draft: Prose, edited: Prose, growth: float) -> Iterator[Sign]:
    measure = "words a sentence"
    before, after = AVERAGES[measure](draft), AVERAGES[measure](edited)
    if after < 0.75 * before and len(edited.sentences) > growth * len(draft.sentences) > 0:
        split = len(edited.sentences) > len(draft.sentences)
        yield Rule(measure, False, round(after * 1.2) + 1), CLEAR if split else POSSIBLE
    elif after > 1.35 * before > 0 and len(edited.sentences) < len(draft.sentences):
        yield Rule(measure, True, round(after * 0.8)), LIKELY


def _wordings(draft: Prose, edited: Prose, task: Prose, *, whole: bool) -> Iterator[Sign]:
    """Words, and `whole` sentences, that were cut or added.

    One edit is never enough, since a fact is seldom wrong twice alike.
    """
    names = {
        word.lower()
        for sentence in (*draft.sentences, *edited.sentences)
        for word in WORD.findall(sentence)[1:]
        if not word.islower() and word.partition("'")[0] != "I"
    }
    for phrase, added, sure in dict.fromkeys(_changes(draft, edited, whole=whole)):
        factual = FACT.search(phrase) or names & {*phrase.split()} or task.count(phrase)
        stray = LINKING_WORDS.issuperset(phrase.split())
        if not (factual or stray or (draft if added else edited).count(phrase)):
            yield Rule(WORDING, added, added, (phrase,)), sure


def _changes(draft: Prose, edited: Prose, *, whole: bool) -> Iterator[tuple[str, bool, float]]:
    old, new = ([words_of(one) for one in text.sentences] for text in (draft, edited))
    # A word that is only spelt the other way has not changed.
    spelt = {americanised(word): word for word in draft.tally}
    new = [[spelt.get(americanised(word), word) for word in one] for one in new]
    kept = []
    for sentences, others, added in ((old, new, False), (new, old, True)):
        pairs = {pair for other in others for pair in pairwise(other)}
        kept.append(words := list[str]())
        for one in sentences:
            if _is_kept(one, pairs):
                words += one
            elif whole and len(one) <= LONGEST_SENTENCE:
                yield " ".join(one), added, LIKELY
    for change, a, b, c, d in SequenceMatcher(None, kept[0], kept[1]).get_opcodes():
        cut, put = " ".join(kept[0][a:b]), " ".join(kept[1][c:d])
        if change == "equal" or max(b - a, d - c) > LONGEST_PHRASE or "'" in cut + put:
            continue
        if cut:
            yield cut, False, LIKELY if len(put) <= len(cut) - 3 else POSSIBLE
        else:
            yield put, True, POSSIBLE


def _is_kept(sentence: list[str], pairs: set[tuple[str, str]]) -> bool:
    """Whether much of a sentence stands in the other text, whose pairs of words these are."""
    own = set(pairwise(sentence))
    return 3 * len(own & pairs) >= len(own)
