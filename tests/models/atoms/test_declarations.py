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
    curves = [statistic for statistic in run.model.statistics if statistic.colour]
    counts = {curve.label: run.statistics()[curve.name] for curve in curves}
    assert counts == {
        "Food": 1,
        "Type 1": 2,
        "Corner": 3,
        "Side": 4,
        "Type 4": 5,
        "Digesting": 6,
        "Digested": 7,
        "Type 7": 8,
    }
    assert tuple(curve.colour for curve in curves) == run.traits[0].colours
