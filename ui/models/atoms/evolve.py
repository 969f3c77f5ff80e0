"""Evolve the foraging rules of the Maxwell molecule, in the atoms model."""

import argparse
from dataclasses import replace

from workbench.errors import InputError, WorkbenchError
from workbench.models.atoms.experiment import CURVES, MODE, Experiment
from workbench.models.atoms.model import ATOMS
from workbench.outputs import Output, claiming
from workbench.runs.scenario import choose_scenario
from workbench.runs.verification.choosing import device_for
from workbench.seeds import DEFAULT_SEED, entered_seed
from workbench.tabular import write_csv

from ...terminal import options as shared
from ...terminal.console import noting_signals, print_result, progress_bar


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


def check_options(options: argparse.Namespace) -> None:
    if options.resume and not options.out:
        raise InputError("--resume needs --out")
    if options.no_starter and options.mode != "random" and not options.resume:
        raise InputError("--no-starter needs --mode random")


def _resumed(options: argparse.Namespace) -> Experiment:
    """Refuses any option that asks for another experiment than the stored one."""
    experiment = Experiment.load(options.out)
    seed = entered_seed(options.seed or experiment.seed, experiment.seed)
    if options.mode not in (None, experiment.mode) or seed != experiment.seed:
        raise InputError(
            f"{options.out} holds a {experiment.mode} experiment with the seed {experiment.seed}; "
            "--mode and --seed cannot change it"
        )
    if options.no_starter and experiment.starter is not False:
        raise InputError(f"--no-starter only shapes a new experiment, and {options.out} has begun; leave it out")
    if options.given.get("--generations", experiment.generation) < experiment.generation:
        raise InputError(f"--generations counts them all, and {options.out} has had {experiment.generation} already")
    return experiment


def execute(options: argparse.Namespace) -> None:
    kept = Output(options.out, may_exist=options.resume) if options.out else None
    with claiming([kept, options.csv, options.best], force=options.force):
        if options.resume:
            experiment = _resumed(options)
        else:
            mode, seed = options.mode or MODE.default, options.seed or DEFAULT_SEED
            experiment = Experiment.begin(mode, seed, starter=not options.no_starter)
        _evolve(options, experiment)


def _evolve(options: argparse.Namespace, experiment: Experiment) -> None:
    device = device_for(ATOMS, options.device)
    with noting_signals() as signals, progress_bar(options.generations, "generation") as bar:
        while experiment.generation < options.generations and not signals:
            experiment = experiment.advanced(device)
            if options.out:
                experiment.save(options.out)
            bar.update(experiment.generation - bar.n)
    if options.csv:
        write_csv(options.csv, experiment.table())
    if options.best:
        best = choose_scenario("atoms").changed(None, experiment.members[0].parameters)
        replace(best, seed=experiment.seed).save(options.best)
    if signals:
        raise WorkbenchError(f"stopped after generation {experiment.generation}")
    result = {"mode": experiment.mode, "seed": experiment.seed, "generation": experiment.generation}
    print_result(result | dict(zip(CURVES, experiment.curves[-1], strict=True)), as_json=options.json)
