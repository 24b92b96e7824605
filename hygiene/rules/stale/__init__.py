"""Statements that the project has made false."""
