"""Microcosm: cells with enzyme genomes in an artificial chemistry, after the model by Zushah."""
