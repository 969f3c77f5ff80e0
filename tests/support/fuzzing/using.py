"""What is done with a world that a reader has accepted."""

import workbench
from workbench.runs.runfile import image_of, read_stream

MOST_TILES_TO_RUN = 300_000


def exercise(run):
    """Steps it, and reads it as the panels do."""
    run.step(3).check_invariants()
    run.idle_entries()
    for layer in run.channels:
        run.channel(layer.name)
    for tile, cell in list(zip(*(run.cells().get(name, ()) for name in ("tile", "id")), strict=True))[:3]:
        run.engine.describe(0, int(tile), int(cell))
    if run.model.genealogy:
        tree = run.phylogeny()
        tree.table()
        tree.newick()
        tree.muller(9, 9, as_shares=False)
    return run


def check_that_it_reopens(run):
    """What was accepted must not make a run that cannot be saved."""
    try:
        reopened = read_stream(image_of(run.saved(), 0))
    except workbench.InputError as error:
        raise AssertionError("the run does not open again") from error
    assert reopened.present.state.digest() == run.digest()


def run_if_small(scenario):
    if scenario.parameters["width"] * scenario.parameters["height"] <= MOST_TILES_TO_RUN:
        check_that_it_reopens(exercise(workbench.new(scenario)))
