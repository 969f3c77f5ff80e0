"""What a model is written with. docs/writing-a-model.md walks through it.

All that an author is likely to need can be imported from here, and each name has a docstring. The contract tests are
in `workbench.testing`.
"""

from workbench.device.device import Device
from workbench.device.structs import Struct
from workbench.device.totals import Totals
from workbench.errors import InputError
from workbench.sdk.archive import Archive
from workbench.sdk.columns import BIRTH_TICK, ID, TILE, counter, grouped, placed_ids, sides
from workbench.sdk.declarations import (
    Cells,
    Imported,
    Kinship,
    Layer,
    Milestone,
    Noun,
    OwnFile,
    Parts,
    Statistic,
    Statistics,
)
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.draws import Draws
from workbench.sdk.edit import Edit
from workbench.sdk.edit_kinds import Draft, Edits
from workbench.sdk.engine import (
    ChecksCaches,
    DescribesSites,
    DrawsFigures,
    Engine,
    GivesNotices,
    HasCells,
    ReportsEvents,
    TracesTaxa,
)
from workbench.sdk.excerpts import Excerpt
from workbench.sdk.fields import Choice, Colour, Document, Letters, Named, Real, Switch, Text, Values, Whole, by_name
from workbench.sdk.figures import Armour, Discs, Stems
from workbench.sdk.genealogy import Genealogy
from workbench.sdk.heredity import Alignment, Ancestor, Difference, HeredityOfCells, HeredityOfTaxa
from workbench.sdk.homes import Home
from workbench.sdk.idle_entries import IdleEntry, Outlook
from workbench.sdk.inspection import CellEvent, Description, Node
from workbench.sdk.kernel_arguments import TICK_KEY, Derived, Number, ParameterRecords, PerTile, PerWorld, Shared, Sums
from workbench.sdk.lattices import BOX, HEXAGONS, TORUS
from workbench.sdk.looks import Level, Looks, Symbol
from workbench.sdk.maps import Map
from workbench.sdk.model import Model
from workbench.sdk.narration import Headline, Snapshot, TurningPoint
from workbench.sdk.opcodes import Opcode, Opcodes
from workbench.sdk.patches import Patch
from workbench.sdk.programs import Program
from workbench.sdk.showing import DrawsBodies, DrawsSprites, ShowsPatches
from workbench.sdk.specimens import Arrival, Specimens
from workbench.sdk.state import State, Table, blank_table, check_tables, joined, require, row_count, select_rows
from workbench.sdk.table_engine import TableEngine, TableEngineWithCells, TickByTickEngine

__all__ = [
    "BIRTH_TICK",
    "BOX",
    "HEXAGONS",
    "ID",
    "TICK_KEY",
    "TILE",
    "TORUS",
    "Alignment",
    "Ancestor",
    "Archive",
    "Armour",
    "Arrival",
    "CellEvent",
    "Cells",
    "ChecksCaches",
    "Choice",
    "Colour",
    "Derived",
    "DescribesSites",
    "Description",
    "Device",
    "DeviceWorlds",
    "Difference",
    "Discs",
    "Document",
    "Draft",
    "Draws",
    "DrawsBodies",
    "DrawsFigures",
    "DrawsSprites",
    "Edit",
    "Edits",
    "Engine",
    "Excerpt",
    "Genealogy",
    "GivesNotices",
    "HasCells",
    "Headline",
    "HeredityOfCells",
    "HeredityOfTaxa",
    "Home",
    "IdleEntry",
    "Imported",
    "InputError",
    "Kinship",
    "Layer",
    "Letters",
    "Level",
    "Looks",
    "Map",
    "Milestone",
    "Model",
    "Named",
    "Node",
    "Noun",
    "Number",
    "Opcode",
    "Opcodes",
    "Outlook",
    "OwnFile",
    "ParameterRecords",
    "Parts",
    "Patch",
    "PerTile",
    "PerWorld",
    "Program",
    "Real",
    "ReportsEvents",
    "Shared",
    "ShowsPatches",
    "Snapshot",
    "Specimens",
    "State",
    "Statistic",
    "Statistics",
    "Stems",
    "Struct",
    "Sums",
    "Switch",
    "Symbol",
    "Table",
    "TableEngine",
    "TableEngineWithCells",
    "Text",
    "TickByTickEngine",
    "Totals",
    "TracesTaxa",
    "TurningPoint",
    "Values",
    "Whole",
    "blank_table",
    "by_name",
    "check_tables",
    "counter",
    "grouped",
    "joined",
    "placed_ids",
    "require",
    "row_count",
    "select_rows",
    "sides",
]
