"""A review records its endpoint, whose path may hold a secret of whoever runs the server."""

import re

# An endpoint has no user, query or fragment, so only its path is in doubt.
_ADDRESS = re.compile(r"(https?://[^/]+)(.*)", re.DOTALL)
_USUAL_PATH = re.compile(r"(?:/v\d)?/chat/completions")
_IN_FILE = re.compile(r'("endpoint"\s*:\s*")([^"]*)')


def shareable_address(url: str) -> str:
    """Any path but the usual one is left out."""
    return _ADDRESS.sub(lambda it: it[0] if _USUAL_PATH.fullmatch(it[2]) else f"{it[1]}/...", url)


def shareable_review(stored: str) -> str:
    """A review's file. It is treated as text, since one that is damaged holds the address too."""
    return _IN_FILE.sub(lambda it: it[1] + shareable_address(it[2]), stored)
