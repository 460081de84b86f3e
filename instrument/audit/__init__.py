"""Audit the keys of other people's data sets, as they were downloaded."""
