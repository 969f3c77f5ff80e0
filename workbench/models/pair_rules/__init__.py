"""Pair rules: one pixel acts on one neighbour. See docs/pair-rules.md."""
