"""The preset in which evolution goes on. These tests draw the manual's figures; see `keep_for_the_manual`."""

from dataclasses import replace

import numpy as np
import pytest
from support.studies import SEEDS, batch_of, curves, followed, keep_for_the_manual, replicates, run_to, specimen_on

import workbench
from workbench.analysis.figures import Axis, Figure, Graph, Points, Rule
from workbench.analysis.intervals import mean_and_margin
from workbench.runs.scenario import Scheduled

pytestmark = pytest.mark.slow

FORERUNNERS_TICK = 20_000


def statistic(name):
    return lambda batch, world: batch.statistics()[world][name] or 0


def genomes_by_lineage(batch, world):
    """That of each lineage's first cell in the order of the tiles, which no rule favours."""
    cells = batch.engine.cells(world, ["lineage"])
    lineages, rows = np.unique(cells["lineage"], return_index=True)
    return {lineage: specimen_on(batch, world, cells["tile"][row]) for lineage, row in zip(lineages, rows, strict=True)}


def advantage(descendant, ancestor, seed):
    """The selection coefficient for each 1,000 ticks, when both are put into an empty chemostat."""
    empty = workbench.new(preset="chemostat", seed=seed, initial_cells=0)
    return workbench.contest(empty, ancestor, descendant, founders=60).run(ticks=2000, pairs=3).selection()[0]


def test_life_passes_1000_generations_in_9_of_10_seeds_and_descendants_beat_their_ancestors():
    batch, ticks = batch_of(replicates("chemostat")), np.arange(0, 300_001, 5000)
    founders = [genomes_by_lineage(batch, world) for world in range(SEEDS)]
    early = followed(batch, ticks[ticks <= FORERUNNERS_TICK], statistic("mean_generation"))
    forerunners = [genomes_by_lineage(batch, world) for world in range(SEEDS)]
    generations = np.hstack([early, followed(batch, ticks[ticks > FORERUNNERS_TICK], statistic("mean_generation"))])
    batch.check_invariants()

    advantages = []
    for world in np.flatnonzero(generations[:, -1]):
        lineage, descendant = genomes_by_lineage(batch, world).popitem()
        ancestors = founders[world][lineage], forerunners[world][lineage]
        advantages.append([advantage(descendant, ancestor, f"contest {world}") for ancestor in ancestors])
    mean, margin = mean_and_margin(np.array(advantages))
    print("generations", generations[:, -1].round(), "cells", [one["population"] for one in batch.statistics()])
    print("advantages", np.round(advantages, 2).T, mean, "±", margin)

    rivals = Axis("rival", range=(-0.6, 1.6), ticks={0: "its founder", 1: f"tick {FORERUNNERS_TICK:,}"})
    contests = [
        Rule(y=0),
        Points(np.tile([-0.1, 0.9], len(advantages)), np.ravel(advantages), faint=True),
        Points([0.1, 1.1], mean, y_interval=(mean - margin, mean + margin)),
    ]
    graphs = [
        Graph("tick", "mean generation", curves(ticks, generations)),
        Graph(rivals, "advantage of the descendant, s", contests),
    ]
    keep_for_the_manual(Figure(graphs, {}, f"Means with 95% intervals; n = {SEEDS} seeds."), "chemostat", height=110)
    assert (generations[:, -1] > 1000).sum() >= 9
    assert mean[0] - margin[0] > 0


def test_life_washes_out_above_a_critical_flow():
    rates = [0.005, 0.0075, 0.01, 0.0125, 0.015, 0.02, 0.03]
    batch = run_to(batch_of([one for rate in rates for one in replicates("chemostat", flow_rate=rate)]), 5000)
    populations = np.reshape([one["population"] for one in batch.statistics()], (len(rates), SEEDS))
    alive = (populations > 0).sum(axis=1)
    print(dict(zip(rates, alive.tolist(), strict=True)), populations.mean(axis=1))
    graph = Graph("flow_rate", "cells at tick 5,000", [Points(np.repeat(rates, SEEDS), populations.ravel())])
    keep_for_the_manual(Figure([graph], {}, f"A point for each of {SEEDS} seeds."), "chemostat-washout", height=55)
    assert (alive[0], alive[-2], alive[-1]) == (SEEDS, 0, 0)


WIDTH, HEIGHT, REPLICATES = 15, 13, 500
Y, X = np.mgrid[:HEIGHT, :WIDTH]
ANY_PLACES = {
    "west": X < 7,
    "north": Y < 6,
    "corner": (X < 4) & (Y < 4),
    "seam": (X == 0) | (X == WIDTH - 1),
    "first row": Y == 0,
    "last row": Y == HEIGHT - 1,
    "two middle rows": (Y == 7) | (Y == 8),
    "chequer": (X + Y) % 2 == 0,
}
MIRRORED_PLACES = {"west": X <= 7, "north": Y <= 6, "north-west": (X <= 7) & (Y <= 6)}
"""On a torus, a rule that favoured a direction would favour no place. Between walls it favours one side."""
WALLS = (X == 0) | (Y == 0)


def marker_errors(places, *edits, **parameters):
    """For each place, how far its cells' descendants' share has moved in ten generations, in standard errors.

    The founders have one genome, and no cell eats another, so a lineage is a neutral marker of the tile it began on.
    """
    alike = {"repro_threshold_min": 3, "repro_threshold_max": 3, "optimal_enval_spread": 0, "initial_cells": 0}
    schedule = tuple(map(Scheduled, [*edits, {"kind": "place_founders"}]))
    scenarios = replicates("chemostat", REPLICATES, width=WIDTH, height=HEIGHT, **alike | parameters)
    batch = batch_of([replace(one, schedule=schedule) for one in scenarios])
    homes = batch.engine.cells(0, [])["tile"]  # in the order of the lineages
    run_to(batch, 2000)
    origins = [homes[batch.engine.cells(world, ["lineage"])["lineage"] - 1] for world in range(REPLICATES)]
    errors = {}
    for name, place in places.items():
        moves = np.array([place.flat[one].mean() for one in origins]) - place.flat[homes].mean()
        error = moves.std(ddof=1) / np.sqrt(REPLICATES)
        print(f"{name}: the share moved by {moves.mean():+.4f}, with a standard error of {error:.4f}")
        errors[name] = moves.mean() / error
    return errors


def test_a_neutral_markers_mean_share_stays_where_it_began_wherever_it_is_placed():
    assert max(map(abs, marker_errors(ANY_PLACES).values())) < 3


def test_that_also_holds_between_walls_with_dispersal():
    errors = marker_errors(MIRRORED_PLACES, {"kind": "build_wall", "where": {"array": WALLS.tolist()}}, dispersal=0.1)
    assert max(map(abs, errors.values())) < 3


def test_a_marker_does_show_a_place_whose_flow_is_10_percent_weaker():
    calmer = {"kind": "set_flow", "rate": 0.0045, "where": {"array": ANY_PLACES["west"].tolist()}}
    assert marker_errors({"west": ANY_PLACES["west"]}, calmer)["west"] > 3
