"""Morphogenesis on hexagons. See docs/morphogenesis.md."""
