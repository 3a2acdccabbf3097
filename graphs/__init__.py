"""The wiring of the loop."""
