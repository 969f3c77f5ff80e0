"""A cell's descendants are those that the run's own births say, wherever the run has been."""

import pytest
from support.worlds import busy

import workbench
from workbench.runs.descendants import Descendants

FLOWING = {"flow_rate": 0.01, "dispersal": 0.2}


def by_births(run, cell):
    """From a plain replay of the run's edits."""
    plain = workbench.new(run.history.scenario)
    plain.listen(lives=True)
    for entry in run.log:
        plain.step(entry.tick - plain.tick).apply(entry.edit)
    lives, family = plain.step(run.tick - plain.tick).take_events()["lives"], {cell}
    for child, kind, parent in zip(lives["cell"].tolist(), lives["kind"], lives["other"].tolist(), strict=True):
        if kind == "born" and parent in family:
            family.add(child)
    return sorted(family & set(plain.cells()["id"].tolist()))


@pytest.mark.parametrize("changes", [{}, FLOWING])
def test_descendants_are_exact_through_steps_rewinds_edits_and_undos(changes):
    run, later = busy(**changes).step(25), busy(**changes).step(60).cells()
    cells = run.cells()
    born = [cell for cell in cells["id"][cells["generation"] > 0].tolist() if cell in later["parent"]]
    cell = born[0]
    birth = int(cells["birth_tick"][cells["id"] == cell][0])
    descendants, sizes = Descendants(run.step(15), cell, birth), set()
    for move in (
        lambda: None,
        lambda: run.step(40),
        lambda: run.seek(55),
        lambda: run.seek(birth - 1),
        lambda: run.step(50),
        lambda: run.edit("kill", run.locate(descendants.living()[:1])),
        lambda: run.edit("place_founders"),
        lambda: run.step(10),
        run.undo,
        run.undo,
    ):
        move()
        assert sorted(descendants.living()) == by_births(run, cell)
        sizes.add(len(descendants.living()))
    assert (min(sizes), max(sizes) > 2) == (0, True)


def test_a_model_that_cannot_trace_them_says_so():
    with pytest.raises(workbench.InputError, match="does not trace a cell's descendants"):
        Descendants(workbench.new(model="plants", width=16, height=16), 0, 0)
