"""What an edit shows of a person's standards, by counting. A corrected fact shows nothing."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, pairwise

from penchant.rubrics.measures import AVERAGES, DEVICES, GREETING, SIGN_OFF, WORDING
from penchant.rubrics.prose import WORD, Prose, words_of
from penchant.rubrics.rules import Rule, rounded

CLEAR, LIKELY, POSSIBLE = 0.8, 0.55, 0.42
"""How sure a sign is: enough for the rubric at once, the second time, and the third."""
CHOSEN = ("exclamation marks", "contractions", "emoji", "bullet points", "headings", "bold text")
"""Devices that do not come into a text along with a new fact."""
INCIDENTAL = ("semicolons", "dashes", "parentheses", "ellipses", "lower-case sentence starts")
FACT = re.compile(
    r"\d|\b(?:to(?:day|morrow|night)|yesterday|morning|afternoon|evening|noon|next|last|not|"
    r"weeks?|months?|years?|one|two|three|four|five|six|seven|eight|nine|ten)\b"
)
LONGEST_PHRASE, LONGEST_SENTENCE, MOST_WORDINGS = 3, 12, 12

Sign = tuple[Rule, float]


def signs(draft: Prose, edited: Prose, task: str) -> list[Sign]:
    """`task` has the words of the request, which are facts and not a choice of words."""
    growth = len(edited.words) / max(len(draft.words), 1)
    return [
        *_devices(draft, edited, growth),
        *_frame(draft, edited),
        *_sizes(draft, edited, growth),
        *islice(_wordings(draft, edited, Prose(task)), MOST_WORDINGS),
    ]


def _devices(draft: Prose, edited: Prose, growth: float) -> Iterator[Sign]:
    for device in (*CHOSEN, *INCIDENTAL):
        before, after = DEVICES[device](draft), DEVICES[device](edited)
        if before and not after:
            # It may have gone with a sentence that was cut.
            yield Rule(device, False, 0), CLEAR if growth > 0.8 or before > 1 else LIKELY
        elif after > before:
            meant = device in CHOSEN and not before and (growth < 1.2 or after > 1)
            yield Rule(device, True, 1), CLEAR if meant else POSSIBLE


def _frame(draft: Prose, edited: Prose) -> Iterator[Sign]:
    if edited.greeting != draft.greeting:
        words = tuple(filter(None, [edited.greeting]))
        yield Rule(GREETING, bool(words), len(words), words), CLEAR
    if edited.closing[:1] != draft.closing[:1]:
        words = edited.closing[:1]
        yield Rule(SIGN_OFF, bool(words), len(words), words), CLEAR
    for line in edited.closing[1:2]:
        if line not in draft.closing:
            yield Rule(WORDING, True, 1, (line,)), CLEAR


def _sizes(draft: Prose, edited: Prose, growth: float) -> Iterator[Sign]:
    length, cut = len(edited.words), len(draft.words) - len(edited.words)
    if growth <= 0.85 and cut >= 10:
        most = round(rounded(length * 1.1, up=True))
        yield Rule("words", False, most), CLEAR if growth <= 0.7 else LIKELY
    elif growth >= 1.4 and cut <= -20:
        yield Rule("words", True, round(rounded(length * 0.8, up=False))), LIKELY
    measure = "words a sentence"
    before, after = AVERAGES[measure](draft), AVERAGES[measure](edited)
    if after < 0.75 * before and len(edited.sentences) > growth * len(draft.sentences) > 0:
        split = len(edited.sentences) > len(draft.sentences)
        yield Rule(measure, False, round(after * 1.2) + 1), CLEAR if split else POSSIBLE
    elif after > 1.35 * before > 0 and len(edited.sentences) < len(draft.sentences):
        yield Rule(measure, True, round(after * 0.8)), LIKELY


def _wordings(draft: Prose, edited: Prose, task: Prose) -> Iterator[Sign]:
    """Words cut or added. One edit is never enough, since a fact is seldom wrong twice alike."""
    names = {
        word.lower()
        for sentence in (*draft.sentences, *edited.sentences)
        for word in WORD.findall(sentence)[1:]
        if not word.islower() and word.partition("'")[0] != "I"
    }
    for phrase, added, sure in dict.fromkeys(_changes(draft, edited)):
        factual = FACT.search(phrase) or names & {*phrase.split()} or task.count(phrase)
        if not factual and not (draft if added else edited).count(phrase):
            yield Rule(WORDING, added, added, (phrase,)), sure


def _changes(draft: Prose, edited: Prose) -> Iterator[tuple[str, bool, float]]:
    old, new = ([words_of(one) for one in text.sentences] for text in (draft, edited))
    kept = []
    for sentences, others, added in ((old, new, False), (new, old, True)):
        pairs = {pair for other in others for pair in pairwise(other)}
        kept.append(words := list[str]())
        for one in sentences:
            own = set(pairwise(one))
            if 3 * len(own & pairs) >= len(own):
                words += one
            elif len(one) <= LONGEST_SENTENCE:
                yield " ".join(one), added, LIKELY
    for change, a, b, c, d in SequenceMatcher(None, kept[0], kept[1]).get_opcodes():
        cut, put = " ".join(kept[0][a:b]), " ".join(kept[1][c:d])
        if change == "equal" or max(b - a, d - c) > LONGEST_PHRASE or "'" in cut + put:
            continue
        if cut:
            yield cut, False, LIKELY if len(put) <= len(cut) - 3 else POSSIBLE
        else:
            yield put, True, POSSIBLE
