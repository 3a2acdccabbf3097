"""The arithmetic of belief. No I/O."""
