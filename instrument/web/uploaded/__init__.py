"""Records that hold only the files that were uploaded, and are audited or judged when opened."""
