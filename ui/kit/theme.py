"""Light and dark."""

from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

THEMES = ("system", "light", "dark")

_Role = QPalette.ColorRole
_COLOURS = {
    # light, dark
    (_Role.Window, _Role.Button): ("#f1f2f4", "#26292e"),
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#1b1d21"),
    (_Role.AlternateBase,): ("#f5f6f8", "#222529"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1c2025", "#e2e5e9"),
    (_Role.PlaceholderText,): ("#6c737d", "#8f97a1"),
    (_Role.Highlight,): ("#2f6fbd", "#2f6fbd"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
    (_Role.Link,): ("#1a5fb4", "#7cb7ff"),
}


def apply_theme(theme: str) -> None:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = theme == "dark" or (theme != "light" and system_is_dark)
    palette = QPalette(QColor(_COLOURS[_Role.Window, _Role.Button][dark]))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#868c95"))
    QApplication.setPalette(palette)
    # An empty box has no outline to speak of on a dark window.
    palette.setColor(_Role.Base, QColor("#565c66" if dark else "#ffffff"))
    cast(Any, QApplication).setPalette(palette, "QCheckBox")  # the stubs ask for bytes, which Qt refuses
