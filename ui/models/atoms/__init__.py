"""The panels and the command of the atoms."""
