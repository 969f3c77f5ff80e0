"""The open run and the thread that works on it, with no Qt."""
