"""A busy agent, the scheduled passes and a weekly reviewer, in a real repository."""
