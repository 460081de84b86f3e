"""File formats, read as streams and within limits."""
