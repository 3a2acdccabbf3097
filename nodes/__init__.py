"""The six nodes of the loop, a file each, and their state."""
