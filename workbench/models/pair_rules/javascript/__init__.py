"""Runs a rule file down every way that its random numbers can fall. It can reach nothing but its own values."""
