"""Videos and pictures of a run. Nothing here needs a display."""
