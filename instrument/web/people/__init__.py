"""Organizations, members, and how they sign in."""
