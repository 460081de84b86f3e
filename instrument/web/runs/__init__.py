"""Grading uploads, and reading the runs."""
