"""The words that the command and the processes in the copy share."""

# Environment variables.
DISABLED = "REJECTION_DISABLED"
REACHED = "REJECTIONS_REACHED"
RECORD = "REJECTIONS_RECORD"
PLAN = "REJECTIONS_PLAN"

# What became of a mutant.
KILLED, TIMED_OUT, SURVIVED, UNREACHED, UNSOUND = "killed", "timed out", "survived", "unreached", "unsound"
