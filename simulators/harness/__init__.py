"""Run any benchmark on any agent: in parallel, resumably, and with the same result."""
