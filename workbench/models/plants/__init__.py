"""Plants: an evolving multicellular world. See docs/plants.md."""

from workbench.sdk.homes import Home

HOME = Home.built_in("plants")
