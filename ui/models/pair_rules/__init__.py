"""The panels of pair rules."""
