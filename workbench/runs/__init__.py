"""A run: its scenario, stepping, edits, statistics and file."""
