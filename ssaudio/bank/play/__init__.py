"""Turns a bank's description into voices and bus settings."""
