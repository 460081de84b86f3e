"""Coverage-guided fuzzing of every parser and reader of ours."""
