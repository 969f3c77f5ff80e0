"""What a sweep's run or an assay's fork has to tell is kept with its result."""

import pytest

import workbench


def swept(tmp_path, edits, plan):
    world = "[parameters]\nwidth = 8\nheight = 8\ninitial_cells = 32\n"
    (tmp_path / "world.toml").write_text(f"{world}[[edits]]\n{edits}")
    (tmp_path / "plan.toml").write_text(f'scenario = "world.toml"\nsteps = 3\n{plan}')
    return workbench.sweep(tmp_path / "plan.toml", tmp_path / "out")


def test_only_the_runs_in_which_an_edit_of_cells_found_none_say_so(tmp_path):
    table = swept(tmp_path, 'kind = "kill"\nwhere = { x = 0, y = 0 }\n', "replicates = 8\n")
    empty = [
        0 not in workbench.new(seed=seed, width=8, height=8, initial_cells=32).cells()["tile"] for seed in table["seed"]
    ]
    assert 0 < sum(empty) < 8
    assert table["notice"].tolist() == [
        "the scenario's edit 1 found no cell at tick 0" if one else None for one in empty
    ]


def test_only_the_runs_that_saturated_say_so(tmp_path):
    table = swept(tmp_path, 'kind = "add_enval"\namount = 60\n', "replicates = 1\n[grid]\nbase_enval = [0, 10]\n")
    assert table["notice"][0] is None
    assert "limit of its number format" in table["notice"][1]


def test_an_assay_whose_forks_saturate_says_so(tmp_path):
    (tmp_path / "world.toml").write_text('[[edits]]\nkind = "add_enval"\namount = 60\ntick = 1\nevery = 1\n')
    run = workbench.new(tmp_path / "world.toml", width=8, height=8)
    outcome = workbench.knockout(run, 1, "knock_out", enzyme_type="anabolase").run(ticks=3, pairs=2)
    assert "limit of its number format" in outcome.notice


def test_a_range_too_narrow_for_its_draws_to_differ_is_refused(tmp_path):
    with pytest.raises(workbench.InputError, match="enval_pump is drawn to four digits"):
        swept(tmp_path, 'kind = "add_enval"\n', "[random]\nenval_pump = [0.40901, 0.40904]\n")
