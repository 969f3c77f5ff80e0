"""Films that are directed after the run: their keys, their overlays and their rendering, with no Qt."""
