"""Transcripts that were recorded elsewhere, put before the oracle of a hunt."""
