"""The records and the run log, read once."""
