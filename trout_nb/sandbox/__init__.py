"""Turns a repository's schema into a running, seeded backend, and resets and reads it. It knows no browser."""
