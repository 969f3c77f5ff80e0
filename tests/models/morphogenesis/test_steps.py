"""Each phase of a step, on the kernels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench

ALWAYS = {"kind": "neighbours", "comparison": "below", "neighbours": 7}
NEVER = ALWAYS | {"negated": True}
RING = [(0, -1), (-1, 0), (0, 1), (1, 0), (-1, 1), (1, -1)]


def organism(cells, genes=(), diffusion=0, decay=0, **parameters):
    """`cells` maps places to concentrations, or to a concentration and a type. A gene holds its entries themselves."""
    conditions, actions = [], []

    def ids(entries, known):
        known += [entry for entry in entries if entry not in known]
        return [known.index(entry) for entry in entries]

    tables = {"activators": conditions, "inhibitors": conditions, "actions": actions}
    genes = [gene | {key: ids(gene.get(key, []), known) for key, known in tables.items()} for gene in genes]
    lists = {"conditions": conditions, "actions": actions, "genes": genes, "types": [{}] * 3}
    genome = {name: [entry | {"id": i} for i, entry in enumerate(entries)] for name, entries in lists.items()}
    genome["morphogens"] = [{"id": 0, "diffusion": diffusion, "decay": decay}]
    pairs = {place: value if isinstance(value, tuple) else (value, 0) for place, value in cells.items()}
    listed = [{"q": q, "r": r, "type": kind, "amounts": {0: amount}} for (q, r), (amount, kind) in pairs.items()]
    usual = {"width": 24, "height": 24, "diffusion_steps": 1, "sample_every": 0}
    return workbench.new(model="morphogenesis", genome=genome, cells=listed, **usual | parameters)


def always(*actions):
    return {"activators": [ALWAYS], "actions": list(actions)}


def of_type(kind, *actions):
    return {"activators": [{"kind": "type", "type": kind}], "actions": list(actions)}


def action(kind, value=None):
    return {"kind": kind} | ({} if value is None else {"amounts": {0: value}})


def contents(run):
    cells = run.cells()
    return dict(
        zip(zip(cells["q"].tolist(), cells["r"].tolist(), strict=True), cells["morphogen_0"].tolist(), strict=True)
    )


def row(*values):
    return {(q, 0): value for q, value in enumerate(values)}


def near(expected):
    return pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("amounts", [(50, 45), (0.105, 0.0945, 0), (0.1, 0)])
def test_decay_takes_its_share_until_the_threshold(amounts):
    run = organism(row(amounts[0]), decay=0.1)
    assert [contents(run.step())[0, 0] for _ in amounts[1:]] == near(amounts[1:])


@pytest.mark.parametrize(
    ("before", "diffusion", "after"),
    [
        (row(10, 0), 1, row(5, 5)),
        (row(1.05, 1), 1, row(1.05, 1)),
        (row(0, 30, 12), 0.5, row(5, 22, 15)),
        ({(0, 0): 70} | dict.fromkeys(RING, 0), 1, dict.fromkeys([(0, 0), *RING], 10)),
        ({(0, 0): 0} | dict.fromkeys(RING, 60), 1, {(0, 0): 100} | dict.fromkeys(RING, 30)),
    ],
)
@pytest.mark.parametrize("shift", [0, -3])
def test_a_pass_of_diffusion_gives_the_same_shares_in_even_and_odd_columns(before, diffusion, after, shift):
    moved = [{(q + shift, r): value for (q, r), value in cells.items()} for cells in (before, after)]
    assert contents(organism(moved[0], diffusion=diffusion).step()) == near(moved[1])


@pytest.mark.parametrize(
    ("before", "biases", "after"),
    [
        ((40, 0), (1, 0), (20, 20)),
        ((40, 0), (0, -1), (20, 20)),
        ((40, 0), (1, -1), (0, 40)),
        ((40, 0), (0.5, 0.5), (40, 0)),
        ((0, 60, 0), (0, 1, -1), (20, 0, 40)),
    ],
)
def test_transport_carries_a_morphogen_toward_the_lower_bias(before, biases, after):
    genes = [of_type(kind, action("transport", bias)) for kind, bias in enumerate(biases)]
    assert contents(organism(row(*zip(before, range(3), strict=False)), genes).step()) == near(row(*after))


def test_the_daughter_gets_the_last_share_listed():
    cells = contents(
        organism(row(80), [always(action("divide", 0.9), action("divide", 0.25), action("divide"))]).step()
    )
    assert (cells.pop((0, 0)), list(cells.values()), next(iter(cells)) in RING) == (60, [20], True)


def test_changes_clamp_at_once_and_an_action_runs_once():
    up, down = action("change morphogens", 10), action("change morphogens", -10)
    assert contents(organism(row(95), [always(up, down)]).step()) == row(90)
    assert contents(organism(row(0), [always(up), always(up)]).step()) == row(10)


def test_genes_sense_the_start_of_the_step_and_the_last_type_wins():
    rich = {"activators": [{"morphogen": 0, "threshold": 5}], "actions": [action("die")]}
    genes = [
        always(action("change morphogens", 10), {"kind": "change type", "type": 1}),
        rich,
        of_type(1, action("die")),
    ]
    run = organism(row(0), [*genes, always({"kind": "change type", "type": 2})]).step()
    assert (run.cells()["type"].tolist(), run.step().statistics()["population"]) == ([2], 0)


@pytest.mark.parametrize(
    ("gene", "active"),
    [
        ({"activators": [ALWAYS], "inhibitors": [ALWAYS, NEVER]}, True),
        ({"activators": [ALWAYS], "inhibitors": [ALWAYS, NEVER], "any_inhibitor": True}, False),
        ({"activators": [ALWAYS, NEVER]}, False),
        ({"activators": [NEVER, ALWAYS], "any_activator": True}, True),
        ({}, False),
        ({"any_activator": True}, False),
        *(
            ({"activators": [{"morphogen": 0, "threshold": 10, "comparison": way}]}, way == "equal to")
            for way in ("above", "below", "equal to")
        ),
    ],
)
def test_when_a_gene_is_active_on_the_kernel_and_in_the_view(gene, active):
    run = organism(row(10), [gene | {"actions": [action("die")]}])
    assert (run.cells()["gene_0"].tolist(), run.step().statistics()["population"]) == ([active], not active)


def test_a_dying_cell_divides_and_diffuses_first():
    run = organism(row(80), [of_type(0, action("divide", 0), action("die"))], diffusion=1).step()
    assert list(contents(run).values()) == [40]


def test_every_parent_is_served_or_enclosed():
    walls = {(q, r): (0, 1) for q in range(-3, 4) for r in range(-3, 4) if (q, r) != (0, 0)}
    for seed in range(5):
        run = organism(walls | dict.fromkeys(RING, 80), [of_type(0, action("divide"))], seed=seed).step()
        assert sorted(contents(run)[place] for place in [(0, 0), *RING]) == [40, 40, *[80] * 5]


def test_a_colony_that_always_divides_doubles_at_first_and_grows_round():
    run = organism(row(0), [always(action("divide"))], width=140, height=120)
    counts = [run.step(step - run.tick).statistics()["population"] for step in (1, 2, 3, 10, 20, 50)]
    assert (counts[:3], counts[3:]) == ([2, 4, 8], pytest.approx([150, 740, 5400], rel=0.1))
    q, r = run.cells()["q"], run.cells()["r"]
    x, y = 1.5 * q, 3**0.5 * (r + q / 2)
    assert (np.hypot(x.mean(), y.mean()) < 4, x.std()) == (True, pytest.approx(y.std(), rel=0.04))


def test_a_source_in_a_hexagon_settles_into_a_gradient():
    def distance(q, r):
        return max(abs(q), abs(r), abs(q + r))

    cells = {(q, r): (0, int(q == r == 0)) for q in range(-8, 9) for r in range(-8, 9) if distance(q, r) <= 8}
    run = organism(cells, [of_type(1, action("change morphogens", 50))], diffusion=1, decay=0.1, diffusion_steps=3)
    settled = contents(run.step(300))
    means = [np.mean([value for place, value in settled.items() if distance(*place) == ring]) for ring in (0, 2, 4, 8)]
    assert (len(settled), sum(settled.values())) == (217, pytest.approx(450, abs=0.01))
    assert means == pytest.approx([7.3, 5.1, 2.4, 1.2], abs=0.2)


@given(
    st.dictionaries(st.tuples(*[st.integers(-2, 2)] * 2), st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=2)
)
def test_flows_conserve_the_total_exactly(cells):
    genes = [of_type(kind, action("transport", bias)) for kind, bias in ((1, 0.7), (2, -0.3))]
    run = organism(cells, genes, diffusion=0.9, diffusion_threshold=0, diffusion_steps=3)
    assert run.statistics()["morphogen_0"] == run.step(9).statistics()["morphogen_0"]


def test_the_edge_is_reported_once_and_enlarging_replays_as_on_a_larger_grid():
    run = organism(row(0), [always(action("divide"))])
    run.step(3).edit("cut", {"x": 12, "y": 12})
    assert run.step(5).take_notices() == []
    assert "reached the grid's edge" in "".join(run.step(12).take_notices())
    assert run.step(5).take_notices() == []
    larger = organism(row(0), [always(action("divide"))], width=48, height=48)
    larger.step(3).edit("cut", {"x": 24, "y": 24})
    assert (run.enlarged().digest(), run.parameters["width"]) == (larger.step(22).digest(), 24)
