"""What an agent is told at the start and the end of a session."""
