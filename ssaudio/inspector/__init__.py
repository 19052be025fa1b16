"""A page that shows what an engine is playing, and what it played in the last minute."""
