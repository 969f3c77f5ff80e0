"""The plant editor: the graph of the genes, a form for one of them, and a preview, in a window of their own."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QPushButton, QSplitter, QWidget

from workbench import InputError
from workbench.making import plants
from workbench.making.plants import Genome, LivingPlant
from workbench.models.plants.design import EMPTY_GENE
from workbench.models.plants.genomes import ENERGY
from workbench.models.plants.model import PLANTS
from workbench.models.plants.remarks import remarks
from workbench.models.plants.routes import Routes, Sprout, is_empty

from ...docks.declarations import Context
from ...docks.specimens import SpecimensPanel
from ...kit.choice_box import ChoiceBox
from ...kit.forms import LineInput
from ...kit.keyboard import confirm_typing
from ...kit.panel import Panel
from ...kit.widgets import (
    ProblemLabel,
    ShrinkingLabel,
    WarningLabel,
    button,
    column,
    icon,
    label,
    row,
    scroller,
    tooltip,
)
from ...session.open_run import OpenRun, Status
from .drafts import Draft, Drafts, Source
from .gene_form import GeneForm
from .graph import GeneGraph
from .library_dialogs import KeepDialog, OpenDialog
from .options import gene_options
from .preview import Preview

_SIZE = (1300, 680)
_COLUMNS = [620, 340, 320]
_TILES_IN_VIEW = 80
"""The view comes at least this close to a plant that has just been planted."""


def _living_plant(open_run: OpenRun, source: Source | None) -> LivingPlant:
    """Raises InputError. In another branch, a cell with the same id may be of another clan."""
    if source and source.run_number == open_run.number:
        plant = plants.plant_of(open_run.run, source.cell)
        if plant.clan == source.clan:
            return plant
    raise InputError("the plant that this was taken from is not in the world now")


def _push_button(name: str, text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    made = QPushButton(icon(name), text)
    made.setToolTip(tooltip(tip))
    made.setAutoDefault(False)  # or Return in a field would press it
    made.pressed.connect(confirm_typing)
    made.clicked.connect(lambda: clicked())
    return made


def _pane(*parts: QWidget | tuple[QWidget, int]) -> QWidget:
    pane = QWidget()
    pane.setLayout(column(*parts))
    return pane


class PlantEditor(Panel[LivingPlant | None]):
    """It changes nothing in the world until one of the buttons along its foot is pressed."""

    def __init__(self, context: Context, drafts: Drafts) -> None:
        super().__init__(context.session)
        self.declare("the plant editor", lambda model: model is PLANTS)
        self._context, self.drafts = context, drafts
        self._specimens = context.panel("specimens", SpecimensPanel)
        self.gene = 0
        """The one that the form shows."""
        self._living_sprouts: list[Sprout] = []
        self.graph, self.preview, self.problem = GeneGraph(), Preview(self.session), ProblemLabel()
        self.graph.clicked.connect(self.select)
        panes = QSplitter()
        panes.setChildrenCollapsible(False)
        panes.addWidget(_pane(label("A plant starts as one sprout. Click a gene to change it."), (self.graph, 1)))
        panes.addWidget(self._make_gene_pane())
        panes.addWidget(_pane(label("Preview: grown alone, with no mutations"), (self.preview, 1)))
        panes.setSizes(_COLUMNS)
        panes.setStretchFactor(0, 1)
        self.setLayout(column(self._make_head(), (panes, 1), self.problem, self._make_foot()))
        self.session.configured.connect(self._follow_world)

        self.dialog = QDialog(context.window)
        self.dialog.setWindowTitle("Plant editor")
        self.dialog.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.dialog.setLayout(column(self, margin=2))
        self.dialog.resize(*_SIZE)

    def _make_head(self) -> QWidget:
        self.new = button("sprout-outline", "Start again from an empty genome", self.start_new, "New plant")
        self.library = button(
            "flask-outline", "Edit a copy of one in your library", self._open_specimen, "Start from a specimen…"
        )
        self.undo = button("undo", "Take back the last change to the genome", self._undo, "Undo")
        self.redo = button("redo", "Make that change again", self._redo, "Redo")
        self.undo.setShortcut(QKeySequence("Ctrl+Z"))
        self.redo.setShortcut(QKeySequence("Ctrl+Shift+Z"))
        self.energy = LineInput(ENERGY)
        self.energy.setFixedWidth(110)
        self.energy.entered.connect(self._set_energy)
        head = QWidget()
        head.setLayout(row(self.new, self.library, self.undo, self.redo, None, label("Starting energy"), self.energy))
        return head

    def _make_gene_pane(self) -> QWidget:
        self.genes, self.form, self.ways_in = ChoiceBox(), GeneForm(), label(wraps=True)
        self.genes.setAccessibleName("The gene to edit")
        self.genes.chosen.connect(self.select)
        self.form.changed.connect(self._change_bytes)
        self.remarks = WarningLabel()
        self.clear = button("eraser", "Make this gene empty", self._clear_gene, "Clear")
        contents, area = QWidget(), scroller()
        top = row((self.genes, 1), self.clear)
        contents.setLayout(column(top, self.form, self.remarks, self.ways_in, None))
        area.setWidget(contents)
        area.setMinimumWidth(280)
        return area

    def _make_foot(self) -> QWidget:
        self.give = _push_button(
            "dna",
            "Change the living plant",
            "Give this genome to the plant that you clicked.",
            partial(self._use, self._give),
        )
        self.sow = _push_button(
            "sprout",
            "Plant in this world",
            "Plant one sprout where there is room, near the view's middle.",
            partial(self._use, self._sow),
        )
        self.sow_alone = _push_button(
            "crop-square",
            "Plant in an empty world",
            "Start a new world that has only this plant.",
            partial(self._use, self._sow_alone),
        )
        self.keep = _push_button(
            "flask-outline", "Keep as a specimen…", "Add it to your library.", partial(self._use, self._keep)
        )
        close = _push_button("close", "Close", "The plant stays here until you come back.", lambda: self.dialog.close())
        self.news = ShrinkingLabel()
        foot = QWidget()
        foot.setLayout(row(self.give, self.sow, self.sow_alone, self.keep, (self.news, 1), close, margin=4))
        return foot

    @property
    def genome(self) -> Genome:
        return self.drafts.present.genome

    @property
    def _status(self) -> Status:
        assert self.session.status is not None
        return self.session.status

    # Starting

    def open(self, draft: Draft | None = None) -> None:
        """Shows the editor's window, with this draft or else as it was left."""
        self.dialog.show()
        self.dialog.raise_()
        self.dialog.activateWindow()
        if draft:
            self.drafts.add(draft)
            self.gene = draft.gene
        self._show_draft()

    def start_new(self) -> None:
        parameters = self._status.parameters
        self.open(Draft(Genome(parameters["genes"], parameters["founder_energy"])))

    def _open_specimen(self) -> None:
        if genome := OpenDialog(self.dialog, self._specimens).ask():
            self.open(Draft(genome))

    # Following the world

    def _follow_world(self, status: Status) -> None:
        if status.model is not PLANTS:
            self.dialog.hide()
        elif self.dialog.isVisible():
            self._show_draft()

    def reading(self) -> Callable[[OpenRun], LivingPlant | None]:
        source = self.drafts.present.source

        def read(open_run: OpenRun) -> LivingPlant | None:
            try:
                return _living_plant(open_run, source)
            except InputError:
                return None

        return read

    def present(self, result: LivingPlant | None) -> None:
        """The living plant's sprouts would go on from the genes that they are at, so those can be reached too."""
        self.give.setEnabled(result is not None)
        sprouts = result.sprouts if result else []
        if sprouts != self._living_sprouts:
            self._living_sprouts = sprouts
            self._show_genes()

    # Editing

    def select(self, gene: int) -> None:
        confirm_typing()
        self.gene = gene
        self._show_genes()

    def _show_draft(self) -> None:
        source = self.drafts.present.source
        self.problem.report()
        self.news.clear()
        self.undo.setEnabled(self.drafts.can_undo)
        self.redo.setEnabled(self.drafts.can_redo)
        self.give.setVisible(source is not None and source.run_number == self._status.run_number)
        self.energy.set_value(self.genome.energy)
        self.gene = min(self.gene, len(self.genome.genes) - 1)
        self._show_genes()
        self.preview.regrow(self.genome.specimen(), self._status.parameters)
        self.invalidate()

    def _show_genes(self) -> None:
        genes = self.genome.genes
        living = [sprout for sprout in self._living_sprouts if self.drafts.present.source and sprout[0] < len(genes)]
        routes = Routes(genes, living)
        self.graph.show_routes(routes, self.gene)
        self.genes.offer(gene_options(routes, "Gene {}"))
        self.genes.set_value(self.gene)
        self.clear.setEnabled(not is_empty(genes[self.gene]))
        self.form.show_gene(routes, self.gene)
        self.remarks.report(" ".join(remarks(routes, self.gene)))
        ways = [f"Gene {link.source} leads here {link.how}." for link in routes.links if link.target == self.gene]
        if self.gene == 0:
            ways.insert(0, "Every plant starts here, and so does every seed.")
        if any(gene == self.gene for gene, _ in living):
            ways.append("A sprout of the living plant is here now.")
        self.ways_in.setText("\n".join(dict.fromkeys(ways)))

    def _change(self, genome: Genome) -> None:
        self.drafts.add(replace(self.drafts.present, genome=genome, gene=self.gene))
        self._show_draft()

    def _change_bytes(self, values: Mapping[int, int]) -> None:
        genome = Genome.of(self.genome)
        for place, value in values.items():
            genome.genes[self.gene][place] = value
        self._change(genome)

    def _clear_gene(self) -> None:
        self._change_bytes(dict(enumerate(EMPTY_GENE)))

    def _set_energy(self, energy: float) -> None:
        genome = Genome.of(self.genome)
        genome.energy = energy
        self._change(genome)

    def _undo(self) -> None:
        self.gene = self.drafts.present.gene
        self.drafts.undo()
        self._show_draft()

    def _redo(self) -> None:
        self.drafts.redo()
        self.gene = self.drafts.present.gene
        self._show_draft()

    # Using the result

    def _use(self, action: Callable[[], None]) -> None:
        """A number that was refused would otherwise go unseen, and the old one be used."""
        if any(field.problem.isVisible() for field in (self.energy, *self.form.amounts.values())):
            self.problem.report("first correct the number that was refused")
        else:
            action()

    def _give(self) -> None:
        genome, source = self.genome, self.drafts.present.source

        def give(open_run: OpenRun) -> None:
            assert source is not None
            _living_plant(open_run, source)
            plants.give(open_run.run, genome, source.cell)

        self.session.do(give, lambda _: self._leave("its sprouts and seeds have the new genes"), self.problem.report)

    def _sow(self) -> None:
        genome, camera = self.genome, self._context.viewport.camera
        x, y = (int(place) % side for place, side in zip(camera.centre, camera.world, strict=True))

        def sow(open_run: OpenRun) -> int:
            run = open_run.run
            (site,) = run.locate(np.array([plants.sow(run, genome, x=x, y=y)])).tolist()
            open_run.selection.click(site)
            return int(site)

        self.session.play(False)
        self.session.do(sow, self._look_at, self.problem.report)

    def _look_at(self, site: int) -> None:
        viewport = self._context.viewport
        camera = viewport.camera
        y, x = divmod(site, camera.world[0])
        closer = max(1, camera.view[0] / camera.scale / _TILES_IN_VIEW)
        viewport.set_camera(
            replace(camera, centre=camera.lattice.middle(x, y), zoom=camera.zoom * closer, following=None)
        )
        self._leave("your plant is in the middle of the view")

    def _sow_alone(self) -> None:
        self.dialog.hide()
        self._context.documents.start(plants.garden(self.genome, self._status.parameters))

    def _leave(self, news: str) -> None:
        """The editor would hide what has just happened in the world."""
        self.dialog.hide()
        self.session.message.emit(news if self.session.playing else f"{news}; press Space to let it grow")

    def _keep(self) -> None:
        if name := KeepDialog(self.dialog, self._specimens, self.genome).ask():
            self._context.show_panel("specimens")
            self.news.setText(f"{name} is in the Specimens panel.")
