"""Views of results. Supplied text stays text in each of them."""
