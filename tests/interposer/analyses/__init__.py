"""The questions that are asked of a run, beyond what it leaked."""
