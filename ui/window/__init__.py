"""The main window, and the thread that runs its world."""
