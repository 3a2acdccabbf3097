"""An open agent: its settings and stores, each person's lock, and the work in the background."""
