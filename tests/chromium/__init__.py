"""Agreement of the default mix with the same graph in Chromium's Web Audio."""
