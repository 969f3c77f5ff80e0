"""Panels that dock around the view."""
