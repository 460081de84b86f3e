"""Make the evidence that a holdout claim needs."""
