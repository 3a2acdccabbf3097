"""Sentence embeddings: all-MiniLM-L6-v2 by default, or any LangChain embeddings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from penchant.domain.vectors import Vector
from penchant.errors import ModelError, PenchantError
from penchant.language.calibration import PROBES, common_part, unit
from penchant.language.hub import Session, batches, load_tokenizer, model_file, once
from penchant.language.memo import Memo

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
NEEDS = Path(__file__).parent / "readers" / "weights" / "needs.safetensors"
MAX_TOKENS = 256
CACHED_TEXTS, CACHED_QUERIES = 20_000, 1_000


@dataclass(frozen=True, kw_only=True)
class Cutoffs:
    """Likenesses between two texts, as they were set for all-MiniLM-L6-v2."""

    about_a_kind: float = 0.36
    """A request is about a kind that it does not name."""
    same_kind: float = 0.6
    """A phrase is another name for a kind."""
    kind_margin: float = 0.06
    """Another kind is as good as the closest."""
    same_value: float = 0.66
    """A phrase is another name for a value, if it leads the next value by `clear_lead`."""
    clear_lead: float = 0.12
    close_value: float = 0.52
    """Any phrase points to a value."""
    related_value: float = 0.36
    """A phrase that is asked for points to a value."""
    another_value: float = 0.38
    """On average over an attribute's values: a phrase is one more of the same sort."""
    another_place: float = 0.26
    same_item: float = 0.6
    """A phrase is another name for an option."""
    answering_value: float = 0.3
    """In an answer, a name that is not on offer is one more value of the attribute."""
    answering_value_in_chat: float = 0.55
    """The same, where the message may be about anything: "purple" is a colour, "nachos" are not."""
    rival_claim: float = 0.25
    """Under this, the reader must be ever surer that one claim replaces another."""
    unrelated_description: float = 0.2
    related_description: float = 0.36
    """Between these two, a statement bears on descriptions only if no other is much more alike."""
    nearly_best: float = 0.06
    """How much less alike it may be."""
    same_text: float = 0.45
    """An edited text is still the draft."""
    same_criterion: float = 0.75
    same_topic: float = 0.45
    """A wish to forget is about what they have just said."""
    related_word: float = 0.42
    """A word of the catalogue has to do with something that is ruled out."""
    same_dish: float = 0.5
    """The same for a food. Under this, the menu lacks it."""
    described: float = 0.3
    """A loose wish is met by a description."""
    bears_on: float = 0.4
    """A hard limit is about options of this sort."""
    may_be_food: float = -0.1
    """How much more like food than like anything else a text is, at the least, if it is food."""
    likely_food: float = -0.06
    """The same, on average over the labels of a kind of food."""
    surely_no_food: float = -0.4
    """The same, for a kind such as "film", whose labels then count for nothing."""


class Embedder:
    """Unit vectors for texts, each computed once."""

    def __init__(self, embeddings: "Embeddings | None" = None) -> None:
        self._embeddings, self.cutoffs = embeddings, Cutoffs()
        self._vectors: Memo[str, Vector] = Memo(self.compute, CACHED_TEXTS)
        self._queries = self._vectors if embeddings else Memo(in_eight_bits, CACHED_QUERIES)

    async def embed(self, texts: Iterable[str]) -> dict[str, Vector]:
        return await self._vectors.get(texts)

    async def query(self, text: str) -> Vector:
        """A vector to search with. The local model's is made in 8 bits, three times as fast."""
        return (await self._queries.get([text]))[text]

    def query_now(self, text: str) -> Vector:
        return self._queries.get_now([text])[text]

    @cached_property
    def fingerprint(self) -> str:
        """Tells models apart by what they do, since embeddings have no common name."""
        if self._embeddings is None:
            return f"{MODEL}@{REVISION}"
        probe = self.compute(["Which model made these vectors?"])[0]
        strongest = np.argsort(-np.abs(probe))[:8]
        return f"calibrated {len(probe)}:{sorted(strongest.tolist())}"

    def needs(self, sentences: Vector) -> Vector:
        """For the vector of each remembered sentence, that of the requests that would need it."""
        if self._embeddings or not len(sentences):
            return sentences
        return unit(sentences @ _needs())

    def clear(self) -> None:
        self._vectors.clear()
        self._queries.clear()

    def compute(self, texts: list[str]) -> Vector:
        vectors = self._as_given(texts)
        return unit(vectors - self._common_part) if self._embeddings else vectors

    @cached_property
    def _common_part(self) -> Vector:
        return common_part(self._as_given([*PROBES]))

    def _as_given(self, texts: list[str]) -> Vector:
        try:
            if self._embeddings:
                return unit(np.array(self._embeddings.embed_documents(texts), dtype=np.float32))
            return unit(_minilm(texts))
        except PenchantError:
            raise
        except Exception as error:
            raise ModelError(f"The embedding model failed: {error}") from error


@cache
def _needs() -> Vector:
    """A linear map for the local model, which `training.train_needs` fits."""
    return load_file(NEEDS)["map"].astype(np.float32)


@once
def _load(graph: str) -> tuple[Tokenizer, Session]:
    session = Session(model_file(MODEL, REVISION, f"onnx/{graph}.onnx"))
    return load_tokenizer(MODEL, REVISION, MAX_TOKENS), session


def in_eight_bits(texts: list[str]) -> Vector:
    """Texts go one by one, as in 8 bits a vector would depend on the rest of its batch."""
    return unit(np.concatenate([_minilm([text], "model_quantized") for text in texts]))


def _minilm(texts: list[str], graph: str = "model") -> Vector:
    tokenizer, session = _load(graph)
    sums: dict[int, Vector] = {}
    for places, ids in batches([tokenizer.encode(text) for text in texts]):
        mask = (ids != 0).astype(np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = session.run(inputs)["last_hidden_state"] * mask[..., None].astype(np.float32)
        sums |= zip(places, states.sum(axis=1), strict=True)
    return np.array([sums[place] for place in range(len(texts))])
