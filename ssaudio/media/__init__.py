"""Sound as data: clips in memory, files, and streams that are decoded as they play."""
