"""What commands are built from: their shared options, and their output."""
