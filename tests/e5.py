"""intfloat/e5-small-v2 in numpy, as an embedder whose similarities are unlike the default's."""

import numpy as np
from huggingface_hub import hf_hub_download
from langchain_core.embeddings import Embeddings
from safetensors.numpy import load_file
from tokenizers import Tokenizer

MODEL, LAYERS, HEADS = "intfloat/e5-small-v2", 12, 12


class E5(Embeddings):
    def __init__(self):
        self.weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.tokenizer.enable_padding()
        self.tokenizer.enable_truncation(128)

    def embed_query(self, text):
        return self.embed_documents([text])[0]

    def embed_documents(self, texts):
        ids = np.array([one.ids for one in self.tokenizer.encode_batch(texts)])
        mask, size = (ids != 0).astype(np.float32), ids.shape
        word, position, sort = (
            self.weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        x = self.norm("embeddings", word[ids] + position[: size[1]] + sort[0])
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            q, k, v = (
                self.linear(f"{layer}.attention.self.{name}", x)
                .reshape(*size, HEADS, -1)
                .swapaxes(1, 2)
                for name in ("query", "key", "value")
            )
            scores = q @ k.swapaxes(2, 3) / q.shape[-1] ** 0.5 + 1e4 * (mask[:, None, None] - 1)
            odds = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = (odds / odds.sum(-1, keepdims=True) @ v).swapaxes(1, 2).reshape(x.shape)
            x = self.added(f"{layer}.attention.output", x, mixed)
            wide = self.linear(f"{layer}.intermediate.dense", x)
            gelu = wide / 2 * (1 + np.tanh(0.79788 * wide * (1 + 0.044715 * wide * wide)))
            x = self.added(f"{layer}.output", x, gelu)
        return (x * mask[..., None]).sum(1).tolist()

    def linear(self, name, x):
        flat = x.reshape(-1, x.shape[-1]) @ self.weights[f"{name}.weight"].T
        return flat.reshape(*x.shape[:-1], -1) + self.weights[f"{name}.bias"]

    def added(self, name, x, update):
        return self.norm(name, x + self.linear(f"{name}.dense", update))

    def norm(self, name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]
