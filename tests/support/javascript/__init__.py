"""Generated rule files, and what Node.js makes of them."""
