"""What the workbench knows of a model. Nothing outside a model's folder needs more."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.device.device import Device
from workbench.sdk.archive import Archive
from workbench.sdk.declarations import Cells, Layers, Milestone, Noun, OwnFile, Statistic
from workbench.sdk.edit import Edit
from workbench.sdk.edit_kinds import Edits
from workbench.sdk.engine import Engine
from workbench.sdk.fields import Field, Values
from workbench.sdk.flow_tables import FlowTable
from workbench.sdk.genealogy import Genealogy
from workbench.sdk.homes import Home
from workbench.sdk.idle_entries import IdleEntry, Outlook
from workbench.sdk.inspection import CellEvent, InspectorWords
from workbench.sdk.lattices import Lattice
from workbench.sdk.looks import Looks
from workbench.sdk.narration import Headline, TurningPoint
from workbench.sdk.specimens import Specimens
from workbench.sdk.state import Columns, State, Table

_CELL = Noun("cell", "cells")

IdleParameters = Callable[[Collection[str], Sequence[Values], Iterable[tuple[Edit, bool]]], Mapping[str, str]]
"""Takes names, the parameters that a world has in turn, and each edit of its run with whether it is made already."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """All that the workbench knows of a model. Forms, checks, files, plots and the reference all come from it.

    Every function here must depend on its arguments alone, and leave them unchanged: they may be frozen.
    """

    name: str
    """What scenarios, files and `--model` call it: lower case, with hyphens. It never changes."""
    title: str
    """What people call it."""
    author: str
    """Who is credited with the model."""
    rules_version: int
    """Rises whenever the same scenario would give another digest."""
    home: Home
    """Where its kernels, presets, specimens, trials, manual page, panels and commands are."""
    showcase: str
    """The preset that the window opens."""
    lattice: Lattice
    """Where its sites lie, and whether the world wraps round."""
    parameters: Mapping[str, Field]
    """By name. Among them are `width` and `height`. A Document among them needs a panel of the model's own."""
    tables: Mapping[str, Columns]
    """The columns of each table of a state."""
    edits: Edits
    """The ways to change a world by hand. Every model can also be reseeded and have its live parameters set."""
    statistics: Sequence[Statistic]
    """Those that every world has, in the order of a CSV's columns. One that means nothing in some world is None."""
    channels: Layers
    """What can colour the sites."""
    device_bytes: Callable[[Values], Sequence[int]]
    """The size of each array that one new world needs, so that one too big is refused before it is made."""
    create: Callable[[str, Values], State]
    """The world at tick 0, from a seed and parameters."""
    check_state: Callable[[State], None]
    """Raises InputError for a state that breaks a law of the model, or that the kernels could not safely run."""
    open_engine: Callable[[Device, Sequence[State]], Engine]
    """Puts a batch of states on a device. They have the same size and tick."""

    check_parameters: Callable[[Values], None] = lambda _: None
    """Raises InputError for values that are each in range but do not go together."""
    idle_parameters: IdleParameters = lambda _names, _worlds, _edits: {}
    """Those of the names whose values can make no difference to a run from here on, each with the reason."""
    idle_entries: Callable[[Outlook], Sequence[IdleEntry]] = lambda _: ()
    """The entries of a world's design, such as genes or rules, that can have no effect, each with the reason."""
    optional_tables: Mapping[str, Columns] = field(default_factory=dict)
    """Tables that a state has only while they have rows. A model can gain one and keep its digests and its files."""
    world_lattice: Callable[[Values], Lattice] | None = None
    """The lattice of a world with these parameters, if one that is not live chooses its edges."""
    world_statistics: Callable[[Values], Sequence[Statistic]] | None = None
    """The statistics that mean something in a world with these parameters, labelled for it. They may go beyond
    `statistics`. Without it, every world has just those."""
    plotted: Callable[[Values], Sequence[str]] | None = None
    """The names of the statistics that are plotted at first. Without it, the first statistic is."""
    milestones: Sequence[Milestone] = ()
    """The events that the window offers to pause on."""
    introduction: str = ""
    """A few plain sentences for a newcomer: what the dots are, and what the background is."""
    headlines: Callable[[Values], Sequence[Headline]] | None = None
    """The few figures that stand under the introduction. Without it, the statistics that are plotted at first do."""
    turning_points: Callable[[Values], Sequence[TurningPoint]] | None = None
    """What the Chronicle tells, beside edits and the population's swings. Without it, it tells the milestones."""
    pause_value: float = 10_000
    """The value of its first statistic that the window suggests pausing on."""
    cells: Cells | None = None
    """Given by a model whose worlds hold individuals."""
    traits: Layers = lambda _: ()
    """What can colour the cells."""
    looks: Looks = field(default_factory=Looks)
    """How its worlds are drawn, and what the key says of that."""
    events: Mapping[str, Columns] = field(default_factory=dict)
    """The columns of each kind of event, if the engine `ReportsEvents`."""
    narrate: Callable[[Mapping[str, Table]], list[CellEvent]] | None = None
    """Puts a watched cell's events, in real units, into words."""
    inspector_words: InspectorWords = field(default_factory=InspectorWords)
    """What the Inspector calls its charts, its events and what can be knocked out."""
    specimens: Specimens = field(default_factory=Specimens)
    """How its specimens are kept, summed up and pictured, if one of its edits takes a `specimen`."""
    genealogy: Genealogy | None = None
    """Given if the engine `TracesTaxa`."""
    flow_tables: Sequence[FlowTable] = ()
    """The tables of its chemistry or its food web, if the engine `CountsFlows`."""
    own_file: OwnFile | None = None
    """A kind of file of its own, which opens as a scenario does."""
    archive: Callable[[], Archive] = Archive
    """Whatever stores a run passes its JSON through one, on the way out and on the way in."""
    present_cells: Callable[[Table, Values], Table] = lambda cells, _: cells
    """The engine's `cells` as users get them, in the same vocabulary as the state's tables."""
    present_table: Callable[[str, Table, State], Table] = lambda _name, table, _state: table
    """A decoded table as users get it: each row names what it belongs to, and a number that it lacks is NaN."""
    pace: int = 100
    """The ticks a second at which it is best watched."""
    sample_every: int = 25
    """The ticks between samples of its statistics, unless the user chooses."""
    worth_sweeping: Callable[[str], bool] = lambda _: True
    """Whether the window's sweep dialog lists a parameter, or a number within one such as "genome.genes.0.id"."""
    enlargeable: bool = False
    """Whether a run goes the same way in the middle of a larger world, until it meets an edge."""
    suits_gpu: bool = True
    """Whether a world is shared out among many work items. If not, a CPU is preferred."""
    order: int = 100
    """Its place in lists of the built-in models, lowest first. Plug-ins follow them, by name."""

    @property
    def cell_noun(self) -> Noun:
        """What users call its cells."""
        return self.cells.noun if self.cells else _CELL

    def tables_of(self, names: Container[str]) -> dict[str, Columns]:
        """The columns of every table of a state that has these of the `optional_tables`."""
        return {**self.tables, **{name: columns for name, columns in self.optional_tables.items() if name in names}}

    def lattice_in(self, parameters: Values) -> Lattice:
        """That of a world with these parameters."""
        return self.world_lattice(parameters) if self.world_lattice else self.lattice

    def statistics_in(self, parameters: Values) -> Sequence[Statistic]:
        """Those to offer people for a world with these parameters."""
        return self.world_statistics(parameters) if self.world_statistics else self.statistics

    def plotted_in(self, parameters: Values) -> Sequence[str]:
        """The names of those that are plotted at first for such a world."""
        return self.plotted(parameters) if self.plotted else [self.statistics_in(parameters)[0].name]
