"""Saves figures as a user does, and reads them back."""

import csv
from pathlib import Path
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


def words_in(path):
    """All the text of an SVG, which must be well formed and hold no bitmap. Lines that were broken are joined."""
    drawing = ElementTree.parse(path)
    assert not list(drawing.iter(f"{SVG}image"))
    return " ".join(text.text for text in drawing.iter(f"{SVG}text") if text.text)


def rows_beside(path):
    with Path(f"{path}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def save_figure(ui, panel, path):
    """Clicks the panel's figure button, accepts the size that is offered, and waits for the file."""
    from workbench.ui.kit.figure_button import FigureButton

    from support.driver import click, file_named

    (button,) = (one for one in panel.findChildren(FigureButton) if one.isVisible())
    ui.will_answer(lambda dialog: dialog.accept(), file_named(path))
    click(button)
    assert ui.message.lower().startswith(f"saved {path.name}".lower()), ui.message
