"""Finds the functions, cases and conditions of a model's kernels that some runs never reach.

The source is built with a mark in each, which writes to an array of this process. So it needs a CPU's driver, whose
kernels share our addresses, and it compiles afresh every time.
"""

import re

import numpy as np

from workbench.device.device import Device
from workbench.device.discovery import open_device

_FILE = re.compile(r'#line 1 "(.*)"')
_PLACE = re.compile(
    r"(?P<comment>//[^\n]*)"
    r'|(?P<file>#line 1 ".*")'
    r"|(?P<opening>^(?:static|kernel) [^;{=]*\) \{|\bcase [^:]+:|\bdefault:|\belse \{)"
    r"|(?P<condition>\bif \()",
    re.MULTILINE,
)
_MACROS = """
#define MARK(place) (((volatile global uchar *){address}UL)[place] = 1)
#define MARKED_IF(place, ...) if ((__VA_ARGS__) && MARK(place))
"""


class MarkingDevice(Device):
    def __init__(self, folder, schedule=None):
        """Marks the files in this folder of `kernels`."""
        super().__init__(open_device().handle, schedule)
        self._folder = folder
        self._marks = np.zeros(10_000, np.uint8)
        self.places = {}
        """The number of each mark, by its file, line, column and text."""

    def build(self, source):
        file, start = "", 0

        def marked(found):
            nonlocal file, start
            if found["file"]:
                file, start = _FILE.match(found[0])[1], found.end()
            if found["comment"] or found["file"] or not file.startswith(f"{self._folder}/"):
                return found[0]
            line_start = source.rfind("\n", 0, found.start()) + 1
            text = source[line_start : source.index("\n", found.start())].strip()
            place = file, source.count("\n", start, found.start()), found.start() - line_start, text
            number = self.places.setdefault(place, len(self.places))
            return f"MARKED_IF({number}, " if found["condition"] else f"{found[0]} MARK({number});"

        marked_source = _PLACE.sub(marked, source)
        if marked_source == source:
            return super().build(source)
        return super().build(_MACROS.format(address=self._marks.ctypes.data) + marked_source)

    def unreached(self):
        """Each function that was never called, case that never came up, and condition that was never true."""
        self.finish()
        return {place for place, number in self.places.items() if not self._marks[number]}
