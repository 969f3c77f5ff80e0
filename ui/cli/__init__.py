"""The `microcosm` command."""
