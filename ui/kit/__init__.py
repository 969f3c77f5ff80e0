"""What panels are built from: their link to the session, widgets, forms and plots."""
