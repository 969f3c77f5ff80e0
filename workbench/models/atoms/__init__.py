"""Atoms: continuous physics, discrete reactions. See docs/atoms.md."""
