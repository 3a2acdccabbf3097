"""The index of embeddings, in Chroma."""
