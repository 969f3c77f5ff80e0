"""What the mouse does in the view."""
