"""Making creatures of your own from Python, with a module for each model that has more to offer than its edits."""
