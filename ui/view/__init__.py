"""Drawing a world with vispy. Nothing here imports Qt."""
