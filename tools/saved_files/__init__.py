"""Save every kind of input file again as people do, and compare what the commands make of it."""
