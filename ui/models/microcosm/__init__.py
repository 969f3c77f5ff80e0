"""The panels of Microcosm."""
