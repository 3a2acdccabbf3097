"""Data types, errors and the arithmetic of belief. No I/O."""
