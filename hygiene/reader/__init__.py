"""The audit: what a reader is asked, and how its answers are checked."""
