"""Follows a world's taxa, and makes family trees of them."""
