"""A cell's line of descent: every genome from its founder's to its own, recovered by replaying the run."""
