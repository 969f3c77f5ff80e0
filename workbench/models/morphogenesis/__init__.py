"""Morphogenesis on hexagons. See docs/morphogenesis.md."""

from workbench.sdk.homes import Home

HOME = Home.built_in("morphogenesis")
