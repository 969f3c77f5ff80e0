"""Choosing, opening, saving and recovering runs in the window."""
