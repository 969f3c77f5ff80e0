"""A device must give a model's known results before it runs that model, since a driver can miscompile in silence.

`trials` are the short runs whose results are known. `examiner` runs them in a process of its own, where a hang or a
crash does no harm, and `verdicts` starts that process and remembers what it found. `choosing` picks the device.
"""
