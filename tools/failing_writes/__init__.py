"""Make each write fail, and check that what was there before is intact."""
