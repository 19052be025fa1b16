"""The Python side of what hosts in other languages use."""
