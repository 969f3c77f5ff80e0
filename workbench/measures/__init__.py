"""Measures: numbers about a world that users define, as expressions or as functions. See docs/measures.md."""
