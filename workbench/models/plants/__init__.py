"""Plants: an evolving multicellular world. See docs/plants.md."""
