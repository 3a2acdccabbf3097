"""The local models give the same results in the little memory that they are allowed."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from penchant.language.embedder import Embedder
from penchant.language.hub import load_tokenizer
from penchant.language.readers.labels import SMALL
from penchant.language.readers.multilingual import MAX_TOKENS, MODEL, REVISION
from penchant.language.readers.network import tokenizer
from penchant.language.readers.unigram import small_tokenizer
from training.corpus import read_lines


@pytest.mark.parametrize("model", [SMALL, (MODEL, REVISION)])
def test_the_small_tokenizer_agrees_with_the_stock_one(model):
    both = load_tokenizer(*model, MAX_TOKENS), small_tokenizer(*model, MAX_TOKENS)
    lines = read_lines("sentences/foreign.txt")

    @given(st.sampled_from([*lines, " ".join(lines)]), st.text(max_size=20))
    def agree(line, noise):
        stock, small = (one.encode(f"{line} {noise}", noise) for one in both)
        assert (small.ids, small.offsets) == (stock.ids, stock.offsets)

    agree()


def test_a_person_cannot_write_a_special_token():
    first, *own, last = tokenizer().encode("[CLS] a [SEP] b [PAD]").ids
    assert {first, last, 0}.isdisjoint(own)


def test_a_vector_does_not_depend_on_its_batch():
    texts, embedder = ["tea " * 300, "jazz", "a quiet room " * 20, "red"] * 3, Embedder()
    alone = [embedder.compute([text])[0] for text in texts]
    assert np.allclose(embedder.compute(texts), alone, atol=1e-5)


def test_all_the_models_fit_in_memory_with_long_texts(spawn):
    process = spawn("""
        import psutil
        from penchant.language.readers.network import network
        for text in ("I live in Leeds.", "I live in York.", "Je suis allergique aux noix."):
            agent.observe("ana", text)
        agent.observe("ana", "Please forget where I live.")
        network("hints").run([("a long story " * 90, "red")] * 4)
        agent.rank("ana", "Somthing", options=[f"{n} {'a b c d ' * 120}" for n in range(64)])
        print(psutil.Process().memory_info().rss)
    """)
    assert int(process.stdout.read()) < 800e6
