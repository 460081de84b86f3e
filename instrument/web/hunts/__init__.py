"""Starting hunts, and working on their trials and cases."""
