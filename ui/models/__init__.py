"""The panels and commands that belong to one model, in a folder for each."""
