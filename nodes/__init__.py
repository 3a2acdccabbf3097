"""The six steps of the loop, a file each, and what they share."""
