"""Graded responses, as evidence that replays."""
