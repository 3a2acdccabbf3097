"""Embeddings, readers and the wording of questions."""
