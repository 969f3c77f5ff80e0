"""Cellular Swarm's files: a .csim, or an older NAME.json with perhaps a NAME.vis.json beside it."""
