"""One tile and its cell in words and numbers, for the inspector."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from workbench.models.microcosm.formulas import formula_of
from workbench.models.microcosm.genomes import Append, Enzyme, Remove, Update, patch_toward, specimen_of
from workbench.models.microcosm.landscape_describing import landscape_nodes, sensed_tiles
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.tables import (
    ATOMS,
    CELL_FIELDS,
    ELEMENTS,
    ENZYME_FIELDS,
    ENZYME_TYPES,
    GENES,
    METABOLIC_TYPES,
    MOLECULE_COLUMNS,
)
from workbench.models.microcosm.terrain import Terrain
from workbench.sdk.columns import NOBODY
from workbench.sdk.fields import ONE, Values
from workbench.sdk.inspection import CellEvent, Change, Chart, Description, Node
from workbench.sdk.state import Table, row_count, select_rows

_MOST_KINDS_LISTED = 100
_ENDS = {
    "out_of_energy": "it ran out of energy",
    "decayed": "its starvation timer passed its decay time",
    "died_dividing": "it did not survive dividing",
    "eaten": "it was eaten by cell {other}",
    "killed": "an edit killed it",
    "washed_out": "it was washed out",
}


def _patching(label: str, **patch: object) -> Change:
    return Change(label, "patch_genome", {"patch": patch})


def _gene_node(name: str, value: float) -> Node:
    gene = GENES[name]
    return Node(name, value, gene.help, field=gene, change=lambda new: _patching("", genome={name: new}))


def _enzyme_field_node(index: int, name: str, value: float | str) -> Node:
    def change(new: object) -> Change:
        return _patching("", enzymes=[Update(op="update", index=index, fields=Enzyme.of({name: new}).to_json())])

    return Node(name, value, ENZYME_FIELDS[name].help, field=ENZYME_FIELDS[name], change=change)


def _enzyme_node(index: int, enzyme: Enzyme) -> Node:
    summary = f"{enzyme.enzyme_type} {enzyme.specificity or enzyme.numbers['combat_level']}"
    removal = _patching("Remove this enzyme", enzymes=[Remove(op="remove", index=index)])
    knockout = Change(f"Knock out {' '.join(enzyme.kind.values())}", "knock_out", enzyme.kind)
    return Node(
        str(index),
        summary,
        children=[_enzyme_field_node(index, name, value) for name, value in enzyme.fields.items()],
        actions=[removal, *_ADDITIONS],
        knockout=knockout,
    )


_ADDITIONS = [
    _patching(f"Add {name}", enzymes=[Append(op="append", enzyme=Enzyme(name).to_json())]) for name in ENZYME_TYPES
]


def _molecules_node(molecules: Table, parameters: Values, help: str) -> Node:
    kinds = Counter(zip(*(molecules[name].tolist() for name in (*ATOMS, "bond_multiplier")), strict=True))
    children = []
    for (*atoms, stored_beta), count in sorted(kinds.most_common(_MOST_KINDS_LISTED), reverse=True):
        beta = MOLECULE_COLUMNS["bond_multiplier"].decode(stored_beta)
        energy, mass = (
            sum(n * parameters[f"{what}_{e}"] for e, n in zip(ELEMENTS.lower(), atoms, strict=True))
            for what in ("energy", "mass")
        )
        facts = {"count": count, "bond_multiplier": beta, "bond_energy": max(0.0, (beta - 1) * energy), "mass": mass}
        name = formula_of(atoms) + (f" (β {beta})" if beta != 1 else "")
        children.append(Node(name, f"× {count}", children=[Node(*fact) for fact in facts.items()]))
    if len(kinds) > _MOST_KINDS_LISTED:
        children.append(Node("other kinds", len(kinds) - _MOST_KINDS_LISTED))
    return Node("molecules", row_count(molecules), help, children)


def _response(enzymes: list[Enzyme], optimum: float, local: float, parameters: Values) -> Chart | None:
    metabolic = {index: enzyme for index, enzyme in enumerate(enzymes) if enzyme.enzyme_type in METABOLIC_TYPES}
    if not metabolic:
        return None
    reach = max(3.5 * max(enzyme.numbers["enval_sigma"] for enzyme in metabolic.values()), 1.1 * abs(local - optimum))
    x = optimum + np.linspace(-reach, reach, 201)
    curves = {}
    for index, enzyme in metabolic.items():
        peak = min(1, parameters["gate_gain"] * parameters[f"{enzyme.enzyme_type}_rate"])
        deviations = (x - optimum) / enzyme.numbers["enval_sigma"]
        curves[f"{index} {enzyme.enzyme_type}"] = peak * np.exp(-0.5 * deviations**2)
    return Chart("local enval", "chance to act", x, curves, local, y_range=(0, 1))


def _cell_node(cell: Table, tick: int, levels: Mapping[str, int], inside: Node) -> Node:
    values = {name: field.decode(cell[name][0]) for name, field in CELL_FIELDS.items()}
    values["parent"] = None if values["parent"] == NOBODY else values["parent"]
    shown = ("energy", "timer", "lineage", "generation", "birth_tick", "id", "parent")
    children = [Node(name, values[name], CELL_FIELDS[name].help) for name in shown]
    children.insert(2, Node("age", tick - values["birth_tick"], "The ticks since it was born."))
    children += [Node(name, level, f"The sum of its {name} levels.") for name, level in levels.items()]
    return Node("cell", f"lineage {values['lineage']}", children=[*children, inside], expanded=True)


def describe(memory: Memory, terrain: Terrain, world: int, site: int, parameters: Values) -> Description:
    y, x = divmod(site, memory.width)
    here = np.array([site])
    block = sensed_tiles(terrain, site, parameters)
    envals = memory.take(world, "enval", block) / ONE
    local = float(envals.mean())
    molecules = memory.read_molecules(world, here)
    held = molecules["held"] == 1
    occupied = bool(memory.take(world, "lineage", here)[0])
    facts = [
        Node("x", x),
        Node("y", y),
        Node("enval", float(envals[block == site][0]), "V on this tile."),
        Node("local_enval", local, "L, the mean over the block that a cell here senses."),
        _molecules_node(select_rows(molecules, ~held), parameters, "The molecules lying on the tile."),
        *landscape_nodes(terrain, site),
    ]
    tile = Node("tile", f"{x}, {y}", children=facts, expanded=not occupied)
    if not occupied:
        return Description([tile])

    cell, stored_enzymes = memory.read_cells(world, here)
    specimen = specimen_of(cell, stored_enzymes)
    enzymes = [Enzyme.in_table(stored_enzymes, row) for row in range(row_count(stored_enzymes))]
    levels = {name: int(memory.take(world, name, here)[0]) for name in ("attack", "defense")}
    inside = _molecules_node(select_rows(molecules, held), parameters, "The molecules inside the cell.")
    enzyme_nodes = [_enzyme_node(index, enzyme) for index, enzyme in enumerate(enzymes)]
    nodes = [
        Node(
            "enzymes", len(enzymes), "Right-click to add, remove or assay one.", enzyme_nodes, True, actions=_ADDITIONS
        ),
        _cell_node(cell, memory.tick, levels, inside),
        Node(
            "genome",
            "",
            "Double-click a value to change it.",
            [_gene_node(*gene) for gene in specimen["genome"].items()],
        ),
        tile,
    ]
    chart = _response(enzymes, specimen["genome"]["optimal_enval"], local, parameters)
    return Description(nodes, int(cell["id"][0]), chart, specimen, patch_toward(specimen, len(enzymes)))


def _side(atoms: list[int]) -> str:
    molecules = (atoms[first : first + len(ELEMENTS)] for first in range(0, len(atoms), len(ELEMENTS)))
    return " + ".join(formula_of(molecule) for molecule in molecules if any(molecule))


def _reaction(reactions: Table, row: int) -> CellEvent:
    substrates, products = (_side(reactions[side][row].tolist()) for side in ("substrates", "products"))
    details: dict[str, str | float] = {
        "energy": float(reactions["energy"][row]),
        "enval": float(reactions["enval"][row]),
        "enzyme": f"{reactions['slot'][row]} {reactions['enzyme_type'][row]}",
    }
    return CellEvent(int(reactions["cell"][row]), int(reactions["tick"][row]), f"{substrates} → {products}", details)


def _death(lives: Table, row: int) -> CellEvent:
    text = _ENDS[lives["kind"][row]].format(other=lives["other"][row])
    return CellEvent(int(lives["cell"][row]), int(lives["tick"][row]), text, {}, fatal=True)


def narrate(events: Mapping[str, Table]) -> list[CellEvent]:
    reactions, lives = events["reactions"], events["lives"]
    return [
        *(_reaction(reactions, row) for row in range(row_count(reactions))),
        *(_death(lives, row) for row, kind in enumerate(lives["kind"].tolist()) if kind in _ENDS),
    ]
