"""Turns a bank's text into a checked description, with no engine."""
