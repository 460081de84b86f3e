"""Validation records, and the gate on the figures that pages state."""
