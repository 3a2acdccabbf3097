"""Simulated people and benchmarks. They use the public API, as any app would."""
