"""What the atoms declare agrees with what they give."""

from typing import get_type_hints

import numpy as np

import workbench
from workbench.models.atoms.reactions import TYPES, Rule, check_rule


def test_a_checked_rule_has_just_the_keys_of_its_type():
    assert check_rule({}).keys() == get_type_hints(Rule).keys()


def test_each_type_is_counted_under_its_name_and_colour_in_the_view():
    run = workbench.new(model="atoms", maxwell=False, patches_min=0, patches_max=0)
    for row, symbol in enumerate(TYPES):
        run.edit("place_atoms", 50 * row + np.arange(row + 1), type=symbol)
    layer = run.traits[0]
    curves = {one.label.lower(): (one.colour, run.statistics()[one.name]) for one in run.model.statistics if one.colour}
    assert curves == {name: (layer.colours[row], row + 1) for row, name in enumerate(layer.categories)}
