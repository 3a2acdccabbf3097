"""Simulated people. They hold the personas, and all that leaves them is text."""
