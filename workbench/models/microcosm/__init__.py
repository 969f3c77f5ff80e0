"""Microcosm: cells with enzyme genomes in an artificial chemistry, after the model by Zushah."""

from workbench.sdk.homes import Home

HOME = Home.built_in("microcosm")
