"""Each built-in model's lively world and its edits, from the contract tests in that model's folder."""

from functools import cache
from importlib import import_module


@cache
def contract_of(model):
    """The first, if its module has several."""
    module = import_module(f"models.{model.replace('-', '_')}.test_contract")
    contract = next(value for name, value in vars(module).items() if name.startswith("Test"))
    return contract()


def lively(model, **changes):
    return contract_of(model).lively(**changes)


def edits_of(run):
    """Each as a kind, a region and arguments. Some of them fit only after those before them."""
    return list(contract_of(run.model.name).edits(run))


def edit_in_every_way(run):
    return contract_of(run.model.name).edit_in_every_way(run)
