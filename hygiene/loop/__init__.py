"""The pass, and the steps that every command which changes memory shares."""
