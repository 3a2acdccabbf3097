"""What a message rules out in words that the catalogue does not use."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice

import numpy as np

from penchant.domain.constraints import FIRM, GUESS, Term
from penchant.domain.words import stem
from penchant.language.embedder import Embedder
from penchant.language.matching import Word, singular, words_in
from penchant.language.requests import acts
from penchant.language.requests.index import Index, other_names
from penchant.language.requests.lexicon import COMMON_WORDS, IDLY_NEGATED
from penchant.language.requests.mentions import Mention
from penchant.language.requests.message import Attitude, Message

MOST_PHRASES, MOST_OPTIONS, MOST_WORDS = 24, 200, 600
"""These bound how much is embedded for one message."""


async def exclusions_left(
    message: Message, index: Index, known: Sequence[Mention], embedder: Embedder
) -> list[Mention]:
    """Each phrase that no `known` mention covers, with the catalogue's words that are like it.

    A phrase gets one mention for the words that may name the same thing, and one for those that
    are only related. So the options that are furthest from it come first.
    """
    firm = [m for m in known if m.attitude is Attitude.UNWANTED and m.sure >= FIRM]
    phrases = {
        message.text[words[0].start : words[-1].end].lower(): words
        for words in islice(_phrases(message, firm), MOST_PHRASES)
    }
    if not phrases:
        return []
    vocabulary, cutoffs = _vocabulary(index), embedder.cutoffs
    said = (name for words in phrases.values() for word in words for name in other_names(word.text))
    vectors, found = await embedder.embed([*vocabulary, *phrases, *said]), []
    width = len(next(iter(vectors.values())))
    known_words = np.reshape([vectors[word] for word in vocabulary], (-1, width))
    for phrase, words in phrases.items():
        texts = [name for word in words for name in other_names(word.text)]
        likeness = np.max([known_words @ vectors[text] for text in (phrase, *texts)], axis=0)
        for least in (cutoffs.same_item, cutoffs.related_word):
            alike = [*texts, *compress(vocabulary, likeness >= least)]
            mention = Mention(
                start=words[0].start,
                end=words[-1].end,
                terms=tuple(dict.fromkeys(Term("word", stem(word)) for word in alike)),
                attitude=Attitude.UNWANTED,
                sure=GUESS,
            )
            found.append(mention)
    return found


def _vocabulary(index: Index) -> list[str]:
    options = index.catalogue[:MOST_OPTIONS]
    texts = [*(option.label for option in options), *(option.listing for option in options)]
    words = dict.fromkeys(word.text for text in texts for word in words_in(text))
    telling = (word for word in words if word.isalpha() and singular(word) not in COMMON_WORDS)
    return [*islice(telling, MOST_WORDS)]


def _phrases(message: Message, known: Sequence[Mention]) -> Iterator[list[Word]]:
    """The runs of neighbouring words that start with one that is ruled out."""
    run: list[Word] = []
    for word in message.leftovers():
        if any(mention.start <= word.start < mention.end for mention in known):
            continue
        if run and message.text[run[-1].end : word.start] in (" ", "-"):
            run.append(word)
            continue
        if run:
            yield run
        run = [word] if _is_ruled_out(message, word) else []
    if run:
        yield run


def _is_ruled_out(message: Message, word: Word) -> bool:
    """A "no" just before it is enough, as a needless warning costs less than a silent miss."""
    text, start, end = word
    if singular(text) in IDLY_NEGATED or message.attitude(start, end) is not Attitude.UNWANTED:
        return False
    if acts.says_it_lasts(before := message.before(start)):
        return False
    if (claim := message.claim_on(start, end)) and not claim.stance.positive:
        return message.is_negated(start, end) or not claim.lasting
    if acts.RULES_OUT.match(before):
        return message.is_negated(start, end)
    return message.is_negated(start, end, within=1) and not message.has_claim_near(start)
