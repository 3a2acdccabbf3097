"""The criteria in a person's comment on a draft: from plain orders, or by a classifier."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from penchant.domain.words import stems
from penchant.language import probes
from penchant.rubrics import measures
from penchant.rubrics.measures import CHOSEN, INCIDENTAL, SIGN_OFF, WORDING
from penchant.rubrics.parsing import MANNERS, NAMES, NEGATIONS, Sentence, parse
from penchant.rubrics.prose import Prose, tidy, words_of
from penchant.rubrics.rules import Rule, rounded

RELATIVE = {
    False: "too long|too wordy|shorter|shorten|more concise|more brief|briefer",
    True: "too short|too brief|longer|lengthen",
}
CHANGE = {False: 0.75, True: 1.3}
SIZES = {"words": "words", "sentences": "words a sentence", "paragraphs": "words a paragraph"}
SIGN_AS = re.compile(r"(?i:\bsign(?: (?:it|me|them))?(?: off)?(?: just)? as(?: just)? )\W?(\w+)")
NEVER_SAY = re.compile(
    r"\b(?:stop|quit|never|don'?t|do not|no more)(?: ever| keep)? (?:say|writ|us|put)\w* (.+)"
    r"|\b(?:drop|lose|cut|ditch|no more|enough with|hate)(?: the)? (.+)",
    re.IGNORECASE,
)
SENTENCE_BREAK = re.compile(r"(?<=[.!?;])\s+(?![^\"]*\"(?:\s|\W|$))|\n")
BY_LABEL = {f"{'more' if r.at_least else 'less'} {r.measure}": r for r in MANNERS.values()}
ON_STYLE, ON_A_MANNER, SURELY = 0.35, 0.5, 0.75
"""How sure the classifier must be: that feedback is on style, of what it asks, and of either
where the words may be about anything."""
CLEARLY_MET = 0.8
IF_ALREADY_MET = 0.15
"""A comment asks for a change, so it is this much as likely to ask for what the draft has."""
LONGEST = 240
IN_THEIR_WORDS = 'Follow what they said of an earlier draft: "{}"'


class Remark(NamedTuple):
    words: str
    criterion: str
    rule: Rule | None = None
    """None if the criterion is only their words."""


def remarks(text: str, draft: Prose, *, is_feedback: bool = True) -> list[Remark]:
    found = [Remark(words, str(rule), rule) for words, rule in _plain(text, draft)]
    rest = " ".join(tidy(text).split())
    for remark in found:
        rest = rest.replace(remark.words, "", 1)
    # Beside a plain order, a few more words only give its reason.
    if words_of(rest) and (not found or len(words_of(rest)) > 3):
        found += _by_meaning(rest.strip(" ,;"), draft, surely=bool(found) or not is_feedback)
    return found


def rule_of(criterion: str) -> Rule | None:
    """What a criterion says to the letter, or else the manner that it surely asks for."""
    if (rule := parse(criterion)) or criterion.startswith(IN_THEIR_WORDS[:-3]):
        return rule
    (chances,) = probes.chances("comment", [criterion])
    return next((rule for label, rule in BY_LABEL.items() if chances.get(label, 0) > SURELY), None)


def _by_meaning(text: str, draft: Prose, *, surely: bool) -> Iterator[Remark]:
    (chances,) = probes.chances("comment", [text])
    if chances.pop("none") > 1 - (SURELY if surely else ON_STYLE):
        return
    for label in chances.keys() & BY_LABEL.keys():
        chances[label] *= 1 - (1 - IF_ALREADY_MET) * BY_LABEL[label].mark(draft)
    best = max(chances, key=chances.__getitem__)
    rule = BY_LABEL.get(best)
    if best in ("shorter", "longer"):
        rule = _resized("words", draft, longer=best == "longer")
    is_sure = chances[best] > (SURELY if surely else ON_A_MANNER) * sum(chances.values())
    if named := _named_device(text, draft):
        yield Remark(text, str(named), named)
    elif rule and is_sure and rule.mark(draft) < CLEARLY_MET:
        yield Remark(text, str(rule), rule)
    elif not surely:
        yield Remark(text, IN_THEIR_WORDS.format(text[:LONGEST]))


def _named_device(text: str, draft: Prose) -> Rule | None:
    """Whoever brings up emoji wants none if the draft has some, and some if it has none."""
    said = f" {' '.join(stems(text))} "
    named = {measure for name, measure in NAMES if f" {name} " in said} & {*CHOSEN, *INCIDENTAL}
    if len(named) != 1:
        return None
    lacks = not measures.amount(device := named.pop(), (), draft)
    return None if lacks and Sentence(text).take(NEGATIONS) else Rule(device, lacks, lacks)


def _plain(text: str, draft: Prose) -> Iterator[tuple[str, Rule]]:
    for sentence in SENTENCE_BREAK.split(tidy(text)):
        whole = _order(sentence, draft)
        for part in [sentence] if whole else re.split(r",? (?:and|but|also) |, |[.;] ", sentence):
            if rule := _order(part, draft) or _wording(part, draft):
                yield part, rule


def _order(text: str, draft: Prose) -> Rule | None:
    sentence = Sentence(text)
    longer = next((side for side, said in RELATIVE.items() if sentence.take(said)), None)
    if longer is None or sentence.quoted:
        rule = parse(text)
        # Quoted words with no order about them may be a correction of fact.
        bare = rule and rule.measure == WORDING and rule.at_least and "always" not in text.lower()
        return None if bare else rule
    unit = sentence.measure(counting=False)
    return _resized(SIZES[unit], draft, longer=longer) if unit in SIZES else parse(text)


def _wording(text: str, draft: Prose) -> Rule | None:
    """A name to sign with, or words of the draft that they tell it to stop using."""
    if name := SIGN_AS.search(text):
        return Rule(SIGN_OFF, True, 1, (name[1].lower(),))
    if not (order := NEVER_SAY.search(text)):
        return None
    quoted = Sentence(order[0]).quoted
    phrase = quoted[0] if quoted else " ".join(words_of(order[1] or ""))
    return Rule(WORDING, False, 0, (phrase,)) if phrase and draft.count(phrase) else None


def _resized(measure: str, draft: Prose, *, longer: bool) -> Rule:
    size = measures.amount(measure, (), draft) * CHANGE[longer]
    return Rule(measure, longer, max(round(rounded(size, up=not longer)), 1))
