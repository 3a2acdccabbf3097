"""`penchant import`: read the files that other programs write, as rows of a history."""
