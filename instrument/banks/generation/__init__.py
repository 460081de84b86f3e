"""Fresh items from a seed. A change to what a seed gives needs a new GENERATOR version."""
