"""An edit that is made in an excerpt gives the world that it gives when made in the whole tables."""

import numpy as np
import pytest
from support.lively import edits_of, lively

import workbench
from workbench.device.discovery import open_device
from workbench.models.plants import memory as plants_memory
from workbench.runs.batch import Batch
from workbench.runs.edit_parsing import make_edit
from workbench.runs.history import History
from workbench.sdk import table_engine


def as_lists(tables):
    return {name: {key: column.tolist() for key, column in table.items()} for name, table in tables.items()}


def edited_at_random(model, rounds=12):
    """What three worlds hold after each round of edits of scattered tiles, new parameters and a few ticks."""
    random, seen = np.random.default_rng(1), []
    histories = [History(lively(model).changed(seed)) for seed in "abc"]
    batch = Batch(open_device(), histories, traces=True)
    planned = edits_of(workbench.new(lively(model)))
    for _ in range(rounds):
        batch.step(int(random.integers(0, 6)))
        for kind, where, arguments in planned:
            world = int(random.integers(3))
            sites = random.choice(batch.tiles, random.integers(1, 40), replace=False).tolist() if where else None
            if kind != "set_parameters" or random.random() < 0.2:
                batch.edit(world, make_edit(batch.model, batch.headers[world].parameters, kind, arguments, sites))
        seen.append([batch.state(world).digest() for world in range(3)])
        seen.append([batch.statistics(), [as_lists(tracer.ancestry()) for tracer in batch.tracers]])
    batch.check_invariants()
    return seen


@pytest.mark.parametrize("model", ["plants", "pair-rules", "morphogenesis"])
def test_worlds_statistics_and_trees_are_those_of_edits_of_the_whole(model, monkeypatch):
    monkeypatch.setattr(table_engine, "_LARGEST_EXCERPT", 0)
    expected = edited_at_random(model)
    monkeypatch.setattr(table_engine, "_LARGEST_EXCERPT", 1)
    assert edited_at_random(model) == expected


def test_edits_that_fill_the_store_of_genomes_drop_the_dead_ones(monkeypatch):
    def outcome():
        run = workbench.new(model="plants", width=32, height=32, founder_spacing=0)
        for _ in range(20):
            run.edit("kill", list(range(64)))
            run.edit("place_founders", list(range(64)))
        return run.step(5).digest(), run.engine.memory.numbers["slots"]

    digest, _ = outcome()
    monkeypatch.setattr(plants_memory, "_SPARE_GENOMES", 100)
    assert outcome() == (digest, plants_memory._slots_for(64))


def test_a_refused_edit_leaves_the_world_as_it_was():
    run = workbench.new(model="plants", width=32, height=32).step(5)
    digest = run.digest()
    with pytest.raises(workbench.InputError, match="the specimen has 1 genes"):
        run.edit("place_specimen", [5], specimen={"genes": [[0] * 21]})
    assert run.digest() == digest
