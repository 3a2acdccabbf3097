"""A unigram tokenizer for a large vocabulary, in far less memory than the stock one takes."""

import json
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import Unigram

START, END, UNKNOWN = 0, 2, 3
LONGEST_PIECE = 16


class SmallTokenizer:
    """It splits each word with only the pieces that occur in it, so it needs no tree of all."""

    def __init__(self, file: Path, most_tokens: int) -> None:
        settings, self._most_tokens = json.loads(file.read_bytes()), most_tokens
        vocabulary = settings["model"]["vocab"]
        self._ids = {piece: at for at, (piece, _) in enumerate(vocabulary) if at > UNKNOWN}
        self._scores = np.array([score for _, score in vocabulary])
        del vocabulary[UNKNOWN + 1 :]
        self._stock = Tokenizer.from_str(json.dumps(settings))

    def encode(self, text: str) -> list[int]:
        words = self._stock.pre_tokenizer.pre_tokenize_str(
            self._stock.normalizer.normalize_str(text)
        )
        ids = [token for word, _ in words for token in self._split(word)]
        return [START, *ids[: self._most_tokens - 2], END]

    def _split(self, word: str) -> list[int]:
        parts = (
            word[at : at + size + 1] for at in range(len(word)) for size in range(LONGEST_PIECE)
        )
        pieces = [*dict.fromkeys(part for part in parts if part in self._ids)]
        scored = [(piece, float(self._scores[self._ids[piece]])) for piece in pieces]
        tokens = Unigram([("<unk>", 0.0), *scored], unk_id=0).tokenize(word)
        return [self._ids[pieces[token.id - 1]] if token.id else UNKNOWN for token in tokens]
