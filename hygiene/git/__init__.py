"""Every git command. No other package builds git's arguments."""
