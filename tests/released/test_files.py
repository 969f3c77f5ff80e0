"""Files that a released version wrote, with the digests that it gave for them."""

from pathlib import Path

from workbench.ui.cli.main import main

import workbench

HERE = Path(__file__).parent


def test_a_run_of_format_1_opens_whole_and_goes_on_as_it_would_have():
    run = workbench.load(HERE / "format-1.microcosm")
    assert (run.tick, run.digest()[:16], run.history.branch.bookmarks) == (600, "33871bdead324a1e", {300: "edited"})
    assert run.series()["tick"].tolist() == list(range(0, 601, 100))
    assert run.step(400).digest()[:16] == "5154e4838e12273a"
    run.switch_branch(1)
    assert (run.tick, run.digest()[:16]) == (500, "ae4416babd170d7a")


def test_a_replay_of_format_1_gives_the_same_run():
    assert workbench.replay(HERE / "format-1.replay").digest()[:16] == "33871bdead324a1e"


def test_a_run_saved_without_its_tree_is_traced_from_there_and_exported_whole(tmp_path):
    assert workbench.load(HERE / "format-1.microcosm").phylogeny().traced_from == 600
    assert main(["export", str(HERE / "format-1.microcosm"), f"--phylogeny={tmp_path}/a.nwk"]) == 0
    assert (tmp_path / "a.nwk").read_text() == workbench.replay(HERE / "format-1.replay").phylogeny().newick()
