"""The types that the code relies on have just the keys that checking gives."""

from typing import get_args, get_type_hints

import pytest

from workbench.models.morphogenesis import entries
from workbench.models.morphogenesis.genome import ACTION_KINDS, CONDITION_KINDS, check_genome, fields_of
from workbench.models.morphogenesis.parameters import PALETTE_CELL, STARTING_CELL, VIEW


@pytest.mark.parametrize(
    ("shape", "fields"),
    [
        (entries.Genome, check_genome({})),
        (entries.Morphogen, fields_of("morphogens", {})),
        (entries.CellType, fields_of("types", {})),
        (entries.Gene, fields_of("genes", {})),
        (entries.StartingCell, STARTING_CELL),
        (entries.PaletteCell, PALETTE_CELL),
        (entries.View, VIEW),
    ],
)
def test_a_shape_has_a_key_for_each_field(shape, fields):
    assert get_type_hints(shape).keys() == fields.keys()


@pytest.mark.parametrize(
    ("list_name", "union", "kinds"),
    [("conditions", entries.Condition, CONDITION_KINDS), ("actions", entries.Action, ACTION_KINDS)],
)
def test_each_kind_has_a_shape_with_its_own_fields(list_name, union, kinds):
    shapes = [get_type_hints(shape) for shape in get_args(union)]
    declared = {kind: set(shape) for shape in shapes for kind in get_args(shape["kind"])}
    assert declared == {kind: set(fields_of(list_name, {"kind": kind})) for kind in kinds}
