"""The panels that any model may have, in the order of their tabs and of the Panels menu."""

from workbench.runs.specimens import has_specimens
from workbench.sdk.model import Model

from ..kit.widgets import capitalised
from .assay import AssayPanel
from .brush import BrushPanel
from .chronicle import ChroniclePanel
from .console import ConsolePanel
from .declarations import PanelSpec, Place
from .descent import DescentPanel, has_heredity
from .distributions import HistogramPanel, ScatterPanel
from .family_tree import MullerPanel, TreePanel
from .film import FilmPanel
from .food_web import FoodWebPanel
from .inspector import InspectorPanel
from .lineages import LineagesPanel
from .notes import NotesPanel
from .overview import OverviewPanel
from .parameters import ParametersPanel
from .pause_on import PauseOnPanel
from .specimens import SpecimensPanel
from .sweep import SweepPanel
from .time_series import TimeSeriesPanel


def _has_cells(model: Model) -> bool:
    return model.cells is not None


def _has_family_tree(model: Model) -> bool:
    return model.genealogy is not None


def _lineages_title(model: Model) -> str:
    assert model.cells is not None
    return capitalised(model.cells.lineage.noun.many)


PANELS = (
    PanelSpec("overview", "Overview", OverviewPanel, Place.UPPER_RIGHT),
    PanelSpec("inspector", "Inspector", InspectorPanel, Place.UPPER_RIGHT),
    PanelSpec("lineages", "Lineages", LineagesPanel, Place.UPPER_RIGHT, offered=_has_cells, title_for=_lineages_title),
    PanelSpec("parameters", "Parameters", ParametersPanel, Place.UPPER_RIGHT),
    PanelSpec("tree", "Tree", TreePanel, Place.UPPER_RIGHT, offered=_has_family_tree),
    PanelSpec("brush", "Brush", BrushPanel, Place.UPPER_RIGHT, offered=lambda model: bool(model.edits), closed=True),
    PanelSpec("pause-on", "Pause on", PauseOnPanel, Place.UPPER_RIGHT, closed=True),
    PanelSpec("notes", "Notes", NotesPanel, Place.UPPER_LEFT, closed=True),
    PanelSpec("time-series", "Time series", TimeSeriesPanel, Place.LOWER_RIGHT),
    PanelSpec("chronicle", "Chronicle", ChroniclePanel, Place.LOWER_RIGHT),
    PanelSpec("histogram", "Histogram", HistogramPanel, Place.LOWER_RIGHT, offered=_has_cells),
    PanelSpec("scatter", "Scatter", ScatterPanel, Place.LOWER_RIGHT, offered=_has_cells),
    PanelSpec("muller", "Muller", MullerPanel, Place.LOWER_RIGHT, offered=_has_family_tree),
    PanelSpec("specimens", "Specimens", SpecimensPanel, Place.LOWER_RIGHT, offered=has_specimens, closed=True),
    PanelSpec("food-web", "Food web", FoodWebPanel, Place.BOTTOM, offered=lambda model: bool(model.flow_tables)),
    PanelSpec("descent", "Descent", DescentPanel, Place.BOTTOM, offered=has_heredity),
    PanelSpec("assay", "Assay", AssayPanel, Place.BOTTOM, offered=_has_family_tree),
    PanelSpec("film", "Film", FilmPanel, Place.BOTTOM, short=True),
    PanelSpec("console", "Console", ConsolePanel, Place.BOTTOM),
    PanelSpec("sweep", "Sweep", SweepPanel, Place.BOTTOM),
)
