"""The agents that a benchmark can be run on. None can import a simulated user."""
