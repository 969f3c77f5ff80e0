"""Evolve the foraging rules of the Maxwell molecule, in the atoms model."""

import argparse

from workbench.device.discovery import open_device
from workbench.errors import InputError, WorkbenchError
from workbench.models.atoms.experiment import CURVES, MODE, Experiment
from workbench.runs.scenario import choose_scenario
from workbench.runs.seeds import DEFAULT_SEED, check_seed
from workbench.runs.tabular import write_csv

from . import options as shared
from .console import noting_signals, print_result, progress_bar


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--mode", choices=MODE.options, help=f"how genomes mutate (default: {MODE.default})")
    add("--generations", metavar="N", type=shared.count_from(1), default=500, help="in all (default: 500)")
    add("--seed", metavar="S", help=f"any text (default: {DEFAULT_SEED})")
    add("--no-starter", action="store_true", help="in the random mode, begin with no rule that moves Maxwell")
    add("--out", metavar="FILE.json", type=shared.path, help="keep the experiment here, after each generation")
    add("--resume", action="store_true", help="go on with the experiment in --out")
    add("--csv", metavar="FILE", type=shared.path, help="write the fitness of each generation")
    add("--best", metavar="FILE.toml", type=shared.path, help="write a scenario with the fittest member")
    add("--json", action="store_true", help="print the result as JSON")
    add("--device", metavar="D", help="a number from `microcosm devices`, cpu, gpu or part of a name")
    shared.add_force_option(parser)


def _starting_point(options: argparse.Namespace) -> Experiment:
    seed = check_seed(options.seed or DEFAULT_SEED)
    if not options.resume:
        shared.check_outputs([options.out, options.csv, options.best], [], options.force)
        return Experiment.begin(options.mode or MODE.default, seed, starter=not options.no_starter)
    if not options.out:
        raise InputError("--resume needs --out")
    shared.check_outputs([options.csv, options.best], [options.out], options.force)
    experiment = Experiment.load(options.out)
    if options.mode not in (None, experiment.mode) or (options.seed and seed != experiment.seed):
        raise InputError(f"{options.out} holds a {experiment.mode} experiment with the seed {experiment.seed}")
    return experiment


def execute(options: argparse.Namespace) -> None:
    experiment, device = _starting_point(options), open_device(options.device)
    with noting_signals() as signals, progress_bar(options.generations, "generation") as bar:
        while experiment.generation < options.generations and not signals:
            experiment = experiment.advanced(device)
            if options.out:
                experiment.save(options.out)
            bar.update(experiment.generation - bar.n)
    if options.csv:
        write_csv(options.csv, experiment.table())
    if options.best:
        choose_scenario("atoms").changed(experiment.seed, experiment.members[0].parameters).save(options.best)
    if signals:
        raise WorkbenchError(f"stopped after generation {experiment.generation}")
    result = {"mode": experiment.mode, "seed": experiment.seed, "generation": experiment.generation}
    print_result(result | dict(zip(CURVES, experiment.curves[-1], strict=True)), as_json=options.json)
