"""Places a specimen in the open world, and first asks whatever its model wants the user to decide."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from workbench import InputError
from workbench.runs.specimens import SPECIMEN, placing_edit
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Change
from workbench.sdk.specimens import Arrival

from ..kit.widgets import TITLE
from ..session.open_run import OpenRun, Status
from ..view.camera import Point


def arrival_of(specimen: Mapping[str, Any], status: Status) -> Arrival:
    arrival = status.model.specimens.arrival
    return arrival(specimen, status.parameters) if arrival else Arrival("")


def _ask(parent: QWidget, arrival: Arrival) -> Values:
    box = QMessageBox(QMessageBox.Icon.Question, TITLE, arrival.words, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    answers = {box.addButton(text, QMessageBox.ButtonRole.AcceptRole): text for text in arrival.choices}
    box.exec()
    answer = next((text for button, text in answers.items() if button is box.clickedButton()), None)
    box.deleteLater()
    if answer is None:
        raise InputError("the specimen was not placed")
    return arrival.choices[answer]


def decided(parent: QWidget, status: Status, arguments: Values) -> Values:
    """The arguments of an edit that places a specimen, with the user's answer unless they hold one already.

    Raises InputError if the user gives none.
    """
    arrival = arrival_of(arguments[SPECIMEN], status)
    if not arrival.choices or any(choice.items() <= arguments.items() for choice in arrival.choices.values()):
        return arguments
    return {**arguments, **_ask(parent, arrival)}


def drop(open_run: OpenRun, arguments: Values, site: int, point: Point) -> None:
    """Places one specimen where it was dropped, and inspects that place."""
    kind = placing_edit(open_run.run.model)
    if kind.tool == "pull":
        arguments = {**arguments, "x": round(point[0], 3), "y": round(point[1], 3)}
    elif site in open_run.run.cell_columns([])["tile"]:
        raise InputError("that tile already has a cell; drop the specimen on an empty one")
    open_run.change(Change("", kind.name, arguments), [site])
    open_run.selection.click(site)
