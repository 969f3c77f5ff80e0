"""Evolve some rules of a molecule in the atoms model: Maxwell's for foraging, or those of your own."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from workbench.errors import InputError, WorkbenchError, quoted
from workbench.files import write_text
from workbench.making.atoms import scenario_of, specimen_of
from workbench.models.atoms.experiment import CURVES, MODE, Experiment
from workbench.models.atoms.model import ATOMS
from workbench.models.atoms.subjects import GOAL, PAPERS_MAXWELL, Subject
from workbench.outputs import Output, claiming
from workbench.runs.specimen_files import file_text, read_specimen
from workbench.runs.specimens import specimens
from workbench.runs.verification.choosing import device_for
from workbench.seeds import DEFAULT_SEED, entered_seed
from workbench.tabular import write_csv

from ...terminal import options as shared
from ...terminal.console import noting_signals, print_result, progress_bar


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--molecule", metavar="NAME|FILE.json", help="a specimen of your library, or its file (default: the paper's)")
    add("--rule", metavar="R", action="append", help="the name or number of a rule of it that evolves; may repeat")
    add("--goal", choices=GOAL.options, help="score the food that it eats or the ground that it covers")
    add("--set", metavar="NAME=VALUE", action="append", help="set a parameter of its physics; may repeat")
    add("--mode", choices=MODE.options, help=f"how genomes mutate (default: {MODE.default})")
    add("--generations", metavar="N", type=shared.count_from(1), default=500, help="in all (default: 500)")
    add("--seed", metavar="S", help=f"any text (default: {DEFAULT_SEED})")
    add("--no-starter", action="store_true", help="in the random mode, begin with no rule that moves Maxwell")
    add("--out", metavar="FILE.json", type=shared.path, help="keep the experiment here, after each generation")
    add("--resume", action="store_true", help="go on with the experiment in --out")
    add("--csv", metavar="FILE", type=shared.path, help="write the fitness of each generation")
    add("--best", metavar="FILE.toml", type=shared.path, help="write a scenario with the fittest member")
    add("--specimen", metavar="FILE.json", type=shared.path, help="write the fittest member as a specimen")
    add("--json", action="store_true", help="print the result as JSON")
    add("--device", metavar="D", help="a number from `microcosm devices`, cpu, gpu or part of a name")
    shared.add_force_option(parser)


def check_options(options: argparse.Namespace) -> None:
    if options.resume and not options.out:
        raise InputError("--resume needs --out")
    if options.no_starter and options.mode != "random" and not options.resume:
        raise InputError("--no-starter needs --mode random")
    for name in ("rule", "goal", "set"):
        if getattr(options, name) and not options.molecule:
            raise InputError(f"--{name} needs --molecule, as the paper's experiment is fixed; try --molecule Maxwell")
    if options.no_starter and options.molecule:
        raise InputError("--no-starter is for the paper's experiment; a --molecule begins with its own rules")


def _physics(settings: Iterable[str]) -> dict[str, str]:
    physics: dict[str, str] = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {quoted(setting)}")
        if physics.setdefault(name, value) != value:
            raise InputError(f"{name} is set twice, to {quoted(physics[name])} and to {quoted(value)}")
    return physics


def _subject(options: argparse.Namespace) -> Subject:
    if not options.molecule:
        return PAPERS_MAXWELL
    path = Path(options.molecule)
    if path.suffix.lower() == ".json":
        name, specimen = path.stem, read_specimen(ATOMS, path)
    else:
        name, specimen = options.molecule, specimens(ATOMS.name).read(options.molecule)
    return Subject.of(specimen, name=name, rules=options.rule, goal=options.goal, physics=_physics(options.set or ()))


def _resumed(options: argparse.Namespace) -> Experiment:
    """Refuses any option that asks for another experiment than the stored one."""
    experiment = Experiment.load(options.out)
    seed = entered_seed(options.seed or experiment.seed, experiment.seed)
    if options.mode not in (None, experiment.mode) or seed != experiment.seed:
        raise InputError(
            f"{options.out} holds a {experiment.mode} experiment with the seed {experiment.seed}; "
            "--mode and --seed cannot change it"
        )
    if options.molecule and _subject(options) != experiment.subject:
        raise InputError(
            f"{options.out} holds an experiment on {experiment.subject.name}, which --molecule, --rule, --goal and "
            "--set cannot change; leave them out"
        )
    if options.no_starter and experiment.starter is not False:
        raise InputError(f"--no-starter only shapes a new experiment, and {options.out} has begun; leave it out")
    if options.given.get("--generations", experiment.generation) < experiment.generation:
        raise InputError(f"--generations counts them all, and {options.out} has had {experiment.generation} already")
    return experiment


def execute(options: argparse.Namespace) -> None:
    kept = Output(options.out, may_exist=options.resume) if options.out else None
    with claiming([kept, options.csv, options.best, options.specimen], force=options.force):
        if options.resume:
            experiment = _resumed(options)
        else:
            mode, seed = options.mode or MODE.default, options.seed or DEFAULT_SEED
            experiment = Experiment.begin(mode, seed, starter=not options.no_starter, subject=_subject(options))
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
        scenario_of(experiment, seed=experiment.seed).save(options.best)
    if options.specimen:
        write_text(options.specimen, file_text(specimen_of(experiment), None))
    if signals:
        raise WorkbenchError(f"stopped after generation {experiment.generation}")
    result = {"mode": experiment.mode, "seed": experiment.seed, "generation": experiment.generation}
    print_result(result | dict(zip(CURVES, experiment.curves[-1], strict=True)), as_json=options.json)
