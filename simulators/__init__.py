"""Simulated people, the benchmarks that they play, and the agents that they play against."""
