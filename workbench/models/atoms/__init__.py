"""Atoms: continuous physics, discrete reactions. See docs/atoms.md."""

from workbench.sdk.homes import Home

HOME = Home.built_in("atoms")
