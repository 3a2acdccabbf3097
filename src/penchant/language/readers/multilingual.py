"""Tell a hard limit from other talk in a language that the reader does not know.

The model is loaded when such a text first comes. It runs seldom, so numpy is fast enough for it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from penchant.domain.vectors import Vector
from penchant.language.hub import once
from penchant.language.readers.tensors import WeightsFile, quantised
from penchant.language.readers.unigram import small_tokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
WORDS = "embeddings.word_embeddings.weight"
LAYERS, HEADS, MAX_TOKENS = 12, 12, 128
LEVELS = 127
"""The large matrices are held in eight bits, to save memory."""
LIMITS = (
    *("I am allergic to nuts.", "I have an allergy.", "I have a severe allergy to shellfish."),
    *("I am lactose intolerant.", "I have coeliac disease.", "I cannot eat gluten."),
    *("I am vegetarian.", "I am vegan.", "I do not eat meat.", "I never eat pork."),
    *("I only eat halal food.", "I keep kosher.", "I must not drink alcohol."),
    *("My child is allergic to eggs.", "Sesame is dangerous for me.", "I am diabetic."),
)
OTHER_TALK = (
    *("I like pizza.", "I love fish.", "I don't like spicy food."),
    "I am not good with bitter food.",
    *("I hate mushrooms.", "I would like a coffee, please.", "What is there for dinner?"),
    *("I am hungry.", "I ate meat yesterday.", "How do I bake a cake with eggs and milk?"),
    *("Hello, how are you?", "Thank you very much.", "Book me a hotel.", "I live in the city."),
    *("I cannot come tomorrow.", "I do not understand.", "I have a question.", "I have a cold."),
    *("Please write a letter.", "The weather is nice today.", "I am a teacher."),
)
LIKE_A_LIMIT = 0.4
"""The least likeness to one of `LIMITS`, which must also be closer than any other talk."""


class Encoder:
    """BERT with mean pooling."""

    def __init__(self) -> None:
        self._tokenizer = small_tokenizer(MODEL, REVISION, MAX_TOKENS)
        file = WeightsFile(MODEL, REVISION)
        self._words = file.table(WORDS)
        self._weights: dict[str, NDArray[Any]] = {}
        for name in file.names() - {WORDS}:
            self._weights[name] = weights = file.tensor(name)
            if name.startswith("encoder") and weights.ndim == 2:
                self._weights[name], self._weights[f"{name}.scale"] = quantised(weights.T, LEVELS)
        self._limits, self._other_talk = (
            np.stack([*map(self.embed, side)]) for side in (LIMITS, OTHER_TALK)
        )

    def embed(self, text: str) -> Vector:
        ids = self._tokenizer.encode(text).ids
        state = self._words(ids)
        state += self._weights["embeddings.position_embeddings.weight"][: len(ids)]
        state += self._weights["embeddings.token_type_embeddings.weight"][0]
        state = self._normalised(state, "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            attended = self._dense(self._attention(state, layer), f"{layer}.attention.output.dense")
            state = self._normalised(state + attended, f"{layer}.attention.output")
            inner = self._dense(state, f"{layer}.intermediate.dense")
            inner *= 0.5 + 0.5 * np.tanh(0.7978846 * (inner + 0.044715 * inner * inner * inner))
            state = self._normalised(
                state + self._dense(inner, f"{layer}.output.dense"), f"{layer}.output"
            )
        mean: Vector = state.mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))

    def is_limit(self, sentence: str) -> bool:
        vector = self.embed(sentence)
        return bool((self._limits @ vector).max() > max(*(self._other_talk @ vector), LIKE_A_LIMIT))

    def _attention(self, state: Vector, layer: str) -> Vector:
        query, key, value = (
            self._dense(state, f"{layer}.attention.self.{part}")
            .reshape(len(state), HEADS, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Vector = shares / shares.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(0, 1).reshape(state.shape)

    def _dense(self, state: Vector, name: str) -> Vector:
        matrix, scale = self._weights[f"{name}.weight"], self._weights[f"{name}.weight.scale"]
        result: Vector = state @ matrix.astype(np.float32) * scale + self._weights[f"{name}.bias"]
        return result

    def _normalised(self, state: Vector, name: str) -> Vector:
        scaled = (state - state.mean(-1, keepdims=True)) / np.sqrt(
            state.var(-1, keepdims=True) + 1e-12
        )
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        result: Vector = scaled * weight + bias
        return result


_encoder = once(Encoder)


def are_limits(sentences: list[str]) -> list[bool]:
    return [_encoder().is_limit(sentence) for sentence in sentences]
