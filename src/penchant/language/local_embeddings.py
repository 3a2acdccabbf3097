"""Penchant's own embedding model, for other LangChain code to share."""

from langchain_core.embeddings import Embeddings

from penchant.language.embedder import Embedder


class LocalEmbeddings(Embeddings):
    """all-MiniLM-L6-v2 on onnxruntime."""

    def __init__(self) -> None:
        self._embedder = Embedder()

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in self._embedder.compute(texts)] if texts else []

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]

    async def aembed_documents(self, texts: list[str]) -> list[list[float]]:
        vectors = await self._embedder.embed(texts)
        return [vectors[text].tolist() for text in texts]
