"""Find a failure of a bundled agent or controller, prove it, and check the next version."""
