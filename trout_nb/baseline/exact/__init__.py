"""Reads the values off a screen of the sandbox, and holds them against those that were recorded."""
