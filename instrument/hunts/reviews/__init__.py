"""Ask a model to explain a trial. What it says is advice, and no part of the evidence."""
