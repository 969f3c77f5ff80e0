"""The Plant panel: the genes of the plant that was clicked, and the ways into the editor."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from workbench import InputError
from workbench.making import plants
from workbench.making.plants import LivingPlant
from workbench.models.plants.routes import Routes

from ...docks.editor import ModelPanel
from ...kit.widgets import button, column, label, row, sentence
from ...session.open_run import OpenRun, Status
from .drafts import Draft, Drafts, Source
from .editor import PlantEditor
from .graph import GeneGraph

_INVITATION = "Press New plant to make one of your own, or click a plant in the world to see its genes."


def _inspected_plant(open_run: OpenRun) -> tuple[LivingPlant, Source]:
    """Raises InputError."""
    cell = open_run.selection.cell
    if cell is None:
        raise InputError("click a plant in the world first")
    if open_run.selection.inspected_site() is None:
        raise InputError("the cell that you clicked is not alive now; click another")
    plant = plants.plant_of(open_run.run, cell)
    return plant, Source(open_run.number, cell, plant.clan)


def _plant_or_advice(open_run: OpenRun) -> LivingPlant | str:
    if open_run.selection.cell is None:
        return _INVITATION
    try:
        return _inspected_plant(open_run)[0]
    except InputError as error:
        return f"{sentence(str(error))}."


class PlantPanel(ModelPanel[LivingPlant | str]):
    period = 0.5

    def build(self) -> None:
        self._drafts = Drafts(self.session.settings)
        self._editor: PlantEditor | None = None
        self.new = button("sprout-outline", "Make a plant from an empty genome", self.start_new, "New plant")
        self.edit = button("pencil-outline", "Edit the genome of this plant", self.edit_inspected, "Edit this plant")
        self.resume = button("history", "Go back to the plant that you last edited", self._resume, "My last plant")
        self.resume.setEnabled(bool(self._drafts))
        self.advice, self.graph = label(wraps=True), GeneGraph()
        self.graph.clicked.connect(self.edit_inspected)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(row(self.new, self.edit, self.resume, None), self.advice, (self.graph, 1)))

    @property
    def editor(self) -> PlantEditor:
        """It is made when it is first wanted."""
        if self._editor is None:
            self._editor = PlantEditor(self.context, self._drafts)
            self.resume.setEnabled(True)
        return self._editor

    def rebuild(self, status: Status) -> None:
        self.present(_INVITATION)

    def reading(self) -> Callable[[OpenRun], LivingPlant | str]:
        return _plant_or_advice

    def present(self, result: LivingPlant | str) -> None:
        self.edit.setEnabled(isinstance(result, LivingPlant))
        self.graph.setVisible(isinstance(result, LivingPlant))
        if isinstance(result, LivingPlant):
            self.advice.setText(f"The genes of this plant of clan {result.clan}. Click one to edit it.")
            self.graph.show_routes(Routes(result.genome.genes, result.sprouts))
        else:
            self.advice.setText(result)
            self.graph.show_routes(None)

    def start_new(self) -> None:
        self.editor.start_new()

    def _resume(self) -> None:
        self.editor.open()

    def edit_inspected(self, gene: int = 0) -> None:
        """The world is paused, or the plant would soon be dead."""

        def open_editor(found: tuple[LivingPlant, Source]) -> None:
            plant, source = found
            self.editor.open(Draft(plant.genome, gene, source))

        self.session.play(False)
        self.session.do(_inspected_plant, open_editor)
