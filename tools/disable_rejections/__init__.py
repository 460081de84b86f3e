"""Disable each rejection in turn, in a copy of the tree, and require some test to fail."""
