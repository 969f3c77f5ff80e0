"""Family trees, assays and sweeps."""
