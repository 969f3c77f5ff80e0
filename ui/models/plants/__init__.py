"""The panel and the editor of plants."""
