"""The stages of a turn. Every way of calling Penchant goes through these functions."""
