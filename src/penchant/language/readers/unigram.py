"""A unigram tokenizer for a large vocabulary, in far less memory than the stock one takes."""

from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
import orjson
from tokenizers import NormalizedString, PreTokenizedString, Tokenizer
from tokenizers.models import Unigram, WordLevel
from tokenizers.pre_tokenizers import PreTokenizer, Sequence

from penchant.language.hub import model_file

CACHED_WORDS = 10_000


def small_tokenizer(repository: str, revision: str, most_tokens: int) -> Tokenizer:
    """It gives what the model's own gives, except that "[SEP]" and the like are plain text."""
    settings = orjson.loads(model_file(repository, revision, "tokenizer.json").read_bytes())
    vocabulary, unknown = settings["model"]["vocab"], settings["model"]["unk_id"]
    special = {token["id"] for token in settings["added_tokens"]} - {unknown}
    ids = {piece: at for at, (piece, _) in enumerate(vocabulary) if at not in special}
    bare: dict[str, object] = {
        "model": {"type": "Unigram", "vocab": []},
        "added_tokens": [],
        "padding": None,
    }
    tokenizer = Tokenizer.from_buffer(orjson.dumps(settings | bare))
    tokenizer.model = WordLevel(ids, unk_token=vocabulary[unknown][0])
    into_pieces = PreTokenizer.custom(Splitter(tokenizer.model, vocabulary, unknown))
    tokenizer.pre_tokenizer = Sequence([tokenizer.pre_tokenizer, into_pieces])
    tokenizer.enable_truncation(most_tokens)
    return tokenizer


class Splitter:
    """It splits each word with only the pieces that occur in it, so it needs no tree of all."""

    def __init__(self, table: WordLevel, vocabulary: list[tuple[str, float]], unknown: int) -> None:
        self._id_of = table.token_to_id
        self._scores, self._unknown = np.array([score for _, score in vocabulary]), unknown
        self._lowest = float(self._scores.min())
        self._longest = max(len(piece) for piece, _ in vocabulary)
        self._cuts = lru_cache(CACHED_WORDS)(self._best_cuts)

    def pre_tokenize(self, text: PreTokenizedString) -> None:
        text.split(self._pieces)

    def _pieces(self, _: int, word: NormalizedString) -> list[NormalizedString]:
        cuts = self._cuts(word.normalized)
        return [*filter(None, map(word.slice, cuts))] if len(cuts) > 1 else [word]

    def _best_cuts(self, word: str) -> list[slice]:
        parts = {
            word[start:end]
            for start in range(len(word))
            for end in range(start + 1, min(start + self._longest, len(word)) + 1)
        }
        known = ((part, self._id_of(part)) for part in parts)
        scored = [(part, self._scores[at]) for part, at in known if at not in (None, self._unknown)]
        tokens = Unigram([("", self._lowest), *scored], unk_id=0).tokenize(word)
        ends = accumulate((len(token.value) for token in tokens), initial=0)
        return [slice(*pair) for pair in pairwise(ends)]
