"""Journeys: how one is followed, how they are searched for, and what each step wrote."""
