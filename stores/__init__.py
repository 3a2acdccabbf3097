"""The ledger, checkpoints and the vector index."""
