"""One module a command, with its options. Only the command that runs is imported."""
