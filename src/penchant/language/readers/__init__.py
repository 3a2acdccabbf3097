"""The readers, which turn a person's words into claims."""
