"""What a run moves to and from a GPU, and how often it stops for it. The counts are exact, so they need no GPU."""

import numpy as np
import pytest
from support.gpu_variant import CountingAdditions, global_additions, like_a_gpu
from support.lively import edits_of, lively

import workbench
from workbench.models.registry import BUILT_IN
from workbench.runs import batch as batch_module
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.sdk.engine import TracesTaxa

MODELS = list(BUILT_IN)
GRID_MODELS = [model for model in MODELS if model != "atoms"]
SAMPLE_BYTES = 2048


@pytest.fixture(autouse=True)
def stretches_as_on_a_quick_device(monkeypatch):
    monkeypatch.setattr(batch_module, "_STRETCH_SECONDS", 1000)


def new_run(scenario, **options):
    run = workbench.new(scenario, device=like_a_gpu(), **options)
    run.history.keyframe_budget = 0
    return run


def new_batch(model, worlds, **changes):
    histories = [History(lively(model, **changes).changed(str(seed)), sample_every=25) for seed in range(worlds)]
    return Batch(like_a_gpu(), histories, traces=True)


def traffic_of(work, *arguments, **options):
    with like_a_gpu().traffic.during() as counted:
        work(*arguments, **options)
    return counted


@pytest.mark.parametrize("watching", [False, True])
def test_a_hundred_ticks_with_series_and_tree_stop_nine_times(watching):
    """Once for each of four stretches, for each of their samples, and for the census of taxa."""
    run = new_run(lively("microcosm", width=32, height=24)).step(200)
    if watching:
        run.listen(watched=run.cells()["id"][:4])
    births, taxa = run.statistics()["births"], run.phylogeny().taxa["taxon"].max()
    counted = traffic_of(run.step, 100)
    assert (counted.reads, counted.waits) == (9, 0)
    assert run.series()["tick"][-4:].tolist() == [225, 250, 275, 300]
    assert run.statistics()["births"] > births
    assert run.phylogeny().taxa["taxon"].max() > taxa


def test_births_that_begin_no_taxon_do_not_shorten_the_stretches(monkeypatch):
    monkeypatch.setattr("workbench.models.microcosm.layout.origin_room", lambda tiles: 64)
    run = new_run(lively("microcosm", width=32, height=24, mutation_rate=0, predation=False), sample_every=0).step(100)
    births = run.statistics()["births"]
    assert traffic_of(run.step, 100).stops == 2
    assert run.statistics()["births"] - births > 64


@pytest.mark.parametrize("model", MODELS)
def test_a_batch_stops_no_more_often_than_one_world(model):
    stops = []
    for worlds in (1, 6):
        batch = new_batch(model, worlds)
        batch.step(100)
        stops.append(traffic_of(batch.step, 100).stops)
    assert stops[1] <= stops[0] <= 9


@pytest.mark.parametrize("model", MODELS)
def test_opening_a_batch_reads_nothing_for_each_world(model):
    def reads(worlds):
        histories = [History(lively(model).changed(str(seed)), sample_every=25) for seed in range(worlds)]
        return traffic_of(Batch, like_a_gpu(), histories).reads

    assert reads(6) == reads(1)


@pytest.mark.parametrize("model", MODELS)
def test_a_sample_is_one_small_read_whatever_the_worlds_size(model):
    side = 48 if model == "atoms" else 160
    engine = new_run(lively(model, width=side, height=side)).step(2).engine
    counted = traffic_of(engine.statistics)
    assert (counted.stops, counted.bytes_written) == (1, 0)
    assert counted.bytes_read <= SAMPLE_BYTES


def test_a_sample_is_small_and_exact_with_a_lineage_on_every_tile():
    run = new_run(lively("microcosm", width=64, height=64, initial_cells=10))
    run.edit("place_founders")
    assert (run.statistics()["lineages"], run.statistics()["lineage_entropy"]) == (4096, round(np.log(4096), 10))
    assert traffic_of(run.engine.statistics).bytes_read <= SAMPLE_BYTES


@pytest.mark.parametrize("model", ["microcosm", "plants"])
def test_the_device_counts_the_taxa_that_the_host_would(model):
    batch = new_batch(model, 3)
    batch.step(60)
    names = [tracer.names() for tracer in batch.tracers]
    counted = [cells.tolist() for cells in batch.engine.count_taxa(0, names)]
    assert counted == [cells.tolist() for cells in TracesTaxa.count_taxa(batch.engine, 0, names)]
    assert list(map(sum, counted)) == [statistics["population"] for statistics in batch.statistics()]


def test_a_tree_reads_its_taxa_and_not_the_tiles():
    run = new_run(lively("microcosm", width=160, height=160))
    assert traffic_of(run.phylogeny).bytes_read == 4 * len(run.phylogeny())


@pytest.mark.parametrize("model", GRID_MODELS)
def test_a_small_edit_moves_as_little_in_a_large_world(model):
    run = new_run(lively(model, width=256, height=256))
    tile = int(run.cells()["tile"][0]) if run.model.cells else 0
    moved = {}
    for kind, where, arguments in edits_of(run):
        if where and kind in run.model.edits and kind != "add_molecules":  # which may have to lay the pool out afresh
            moved[kind] = traffic_of(run.edit, kind, [tile], **arguments).bytes_moved
    assert len(moved) > 1
    assert {kind: size for kind, size in moved.items() if size > 32_000} == {}


def test_a_large_world_does_not_wait_at_every_tick(monkeypatch):
    batch, stretches = Batch(like_a_gpu(), [History(lively("pair-rules", width=2048, height=2048))]), []

    def pretend_to_step(ticks):
        stretches.append(ticks)
        batch.engine._tick += ticks

    monkeypatch.setattr(batch.engine, "step", pretend_to_step)
    assert len(list(batch.advance(129))) == 3
    assert stretches == [1, 64, 64]
    monkeypatch.setattr(batch_module, "_STRETCH_SECONDS", 0)  # As though each tick were slow.
    assert len(list(batch.advance(200))) == 1 + 7


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        ("morphogenesis", {}),
        pytest.param("microcosm", {"initial_cells": 1024}, marks=pytest.mark.slow),
        pytest.param("plants", {"founder_spacing": 1}, marks=pytest.mark.slow),
    ],
)
def test_a_work_group_adds_to_a_total_once_for_all_its_cells(model, changes):
    """Without that, each cell would add to `cell_steps` at least."""
    run = workbench.new(lively(model, width=32, height=32, **changes), device=CountingAdditions(), sample_every=0)
    cells = len(run.step(10 if model == "morphogenesis" else 0).cell_columns([])["tile"])
    assert 0 < global_additions(run.engine, 1) < cells / 2
