"""The engine and its parts: play options, voices, music, buses and the mix."""
