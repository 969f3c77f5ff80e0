"""Pair rules: one pixel acts on one neighbour. See docs/pair-rules.md."""

from workbench.sdk.homes import Home

HOME = Home.built_in("pair-rules")
