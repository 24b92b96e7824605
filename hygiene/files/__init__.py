"""Where files are read from, and where each of ours goes."""
