"""The editor's two questions about the library: which specimen to start from, and what to keep a plant as."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench import WorkbenchError
from workbench.making.plants import Genome

from ...docks.specimens import SpecimensPanel
from ...kit.dialogs import CheckedDialog
from ...kit.widgets import column

_WIDTH = 460


class OpenDialog(CheckedDialog[Genome]):
    def __init__(self, parent: QWidget, specimens: SpecimensPanel) -> None:
        super().__init__(parent, "Start from a specimen", "Edit a copy")
        self.box = specimens.box()
        self.setLayout(column(self.box, self.problem, self.buttons, margin=10))
        self.resize(_WIDTH, 0)

    def entered(self) -> Genome:
        return Genome.of(self.box.specimen())


class KeepDialog(CheckedDialog[str]):
    """Its answer is the name, once the specimen has been written."""

    def __init__(self, parent: QWidget, specimens: SpecimensPanel, genome: Genome) -> None:
        super().__init__(parent, "Keep as a specimen", "Keep")
        self._catalogue, self._genome = specimens.catalogue, genome
        self.name, self.description = QLineEdit(self._catalogue.library.free_name("My plant")), QLineEdit()
        self.name.selectAll()
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow("Description", self.description)
        self.setLayout(column(form, self.problem, self.buttons, margin=10))
        self.resize(_WIDTH, 0)

    def entered(self) -> str | None:
        name = self.name.text().strip()
        try:
            self._catalogue.library.add(name, self._genome.specimen(), self.description.text() or None)
        except WorkbenchError as error:
            self.problem.report(str(error))
            return None
        self._catalogue.reread(choosing=name)
        return name
