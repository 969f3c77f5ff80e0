"""The JavaScript reader of version 0.2.0, faults and all. Nothing here may be mended.

That version stored a rule as text alone, so the past of its runs and replays can be rebuilt only by reading the text
as it did. New input never comes here: see `stored.py`.
"""
