"""The environment variables that the command and the processes in the copy share."""

DISABLED = "REJECTION_DISABLED"
REACHED = "REJECTIONS_REACHED"
RECORD = "REJECTIONS_RECORD"
PLAN = "REJECTIONS_PLAN"
