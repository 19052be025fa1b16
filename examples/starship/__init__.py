"""The parts of starship_game.py: its world, its sounds and its screen."""
