"""Generated rule files: each pair's chances are those that Node.js gives, or the rule is refused with its line."""

import re
from collections import Counter

import pytest
from support.javascript.generating import chance_programs, curve_programs, language_programs, place_programs
from support.javascript.oracle import FINGERPRINT, ask_node, disagreement, table_or_refusal

from workbench import InputError
from workbench.models.pair_rules.first_reader import tabulating as first_reader
from workbench.models.pair_rules.javascript import forms
from workbench.models.pair_rules.javascript.builtin_numbers import CONSTANTS
from workbench.models.pair_rules.javascript.compiling import Compiling
from workbench.models.pair_rules.javascript.registry import BUILTINS, Builtin
from workbench.models.pair_rules.javascript.syntax import RuleError, text_of


def constructs_of(node):
    """Its kind and its tokens, and those of the parts that are compiled with it."""
    yield node.type
    if text_of(node) in CONSTANTS:
        yield text_of(node)
    for child in node.children:
        if not child.is_named:
            yield f"{node.type} {child.type}"
        elif child.type in forms.PARTS:
            yield from constructs_of(child)


@pytest.fixture
def ran(monkeypatch):
    """Collects the constructs and the built-ins that run, which is more than to be in a file."""
    found, compile_node, call = set(), Compiling.compile, Builtin.call

    def compile_noting(compiler, node):
        code, constructs = compile_node(compiler, node), set(constructs_of(node))
        if node.parent.type == "export_statement":
            constructs.update(constructs_of(node.parent))

        def run(scope):
            found.update(constructs)
            return code(scope)

        return run

    def call_noting(builtin, *arguments):
        found.add(builtin.name)
        return call(builtin, *arguments)

    monkeypatch.setattr(Compiling, "compile", compile_noting)
    monkeypatch.setattr(Builtin, "call", call_noting)
    monkeypatch.setitem(BUILTINS, FINGERPRINT.name, FINGERPRINT)
    return found


def first_table(source):
    try:
        return first_reader.tabulate.__wrapped__(source)
    except InputError:
        return None


def check_table_is_kept(source, table):
    """Again with odd chances, so that any other order of rounding shows."""
    assert table == first_table(source), source
    odd = re.sub(r"\b0\.5\b", "0.4137", source).replace("/ 3", "/ 3.3")
    before = first_table(odd)
    assert before is None or table_or_refusal(odd) == before, odd


def compare(programs, ran):
    """Gives a count of each outcome, and all that ran in the rules that agreed."""
    counts, covered = Counter(), set()
    for program, answer in zip(programs, ask_node(programs), strict=True):
        ran.clear()
        table = table_or_refusal(program.source)
        if isinstance(table, RuleError):
            assert 1 <= table.line <= program.source.count("\n") + 1
            counts["faulty" if "error" in answer else "refused"] += 1
        else:
            assert disagreement(table, answer) is None, program.source
            counts["agreed"] += 1
            covered |= ran
        if before := first_table(program.source):
            if disagreement(before, answer):
                counts["misread by the first reader"] += 1
            elif program.sides:  # the others use Math's functions, whose last bit was the platform's
                check_table_is_kept(program.source, table)
                counts["kept to the last bit"] += 1
    return counts, covered


def check_language(seed, count, ran):
    counts, covered = compare(language_programs(seed, count), ran)
    tokens = {f"{kind} {token}" for kind, tokens in forms.TOKENS.items() for token in tokens}
    never_run = {*forms.TOKENS, *tokens, *BUILTINS, *CONSTANTS} - covered
    assert not never_run, f"no generated rule ran {sorted(never_run)}"
    assert counts["refused"] < 0.06 * count < 0.7 * count < counts["agreed"]
    return counts


def check_chances(programs, ran):
    counts, _ = compare(programs, ran)
    assert counts["agreed"] > 0.75 * len(programs)
    return counts


def test_every_construct_and_built_in_means_what_it_does_in_node(ran):
    check_language(1, 500, ran)


def test_loops_of_draws_give_nodes_chances_and_keep_the_tables_that_were_right(ran):
    assert check_chances(chance_programs(1, 30), ran)["kept to the last bit"] > 15


def test_functions_of_a_draw_give_nodes_chances(ran):
    check_chances(curve_programs(1, 60), ran)


def check_places(programs):
    """All of them are valid, but a few throw so many dice in each case that they pass the limit of work."""
    refused = 0
    for program, answer in zip(programs, ask_node(programs), strict=True):
        table = table_or_refusal(program.source)
        if isinstance(table, RuleError):
            assert "takes too long" in str(table), program.source
            refused += 1
        else:
            assert disagreement(table, answer) is None, program.source
    assert refused <= 0.05 * len(programs)
    return refused


def test_rules_that_read_their_place_give_nodes_chances_in_each_place():
    check_places(place_programs(1, 5))


@pytest.mark.slow
def test_places_at_large_scale():
    print(check_places(place_programs(100, 100)), "were refused")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 102))
def test_at_large_scale(seed, ran):
    print(check_language(seed, 2500, ran))
    print(check_chances(chance_programs(seed, 200), ran))
    print(check_chances(curve_programs(seed, 400), ran))
