"""What a film's frames are made of, before they are drawn."""

import numpy as np
import pytest
from support.lively import lively
from support.worlds import busy, garden
from workbench.ui.film import director as directing
from workbench.ui.film.checking import checked
from workbench.ui.film.director import Director
from workbench.ui.film.reading import parse_film
from workbench.ui.view.frame import NO_CELL

import workbench
from workbench.models.registry import BUILT_IN
from workbench.runs.batch import Batch
from workbench.runs.descendants import Descendants


def director_of(run, *keys, fps=4, **settings):
    film = parse_film({"size": "320x180", "fps": fps, "keys": list(keys), **settings})
    director = Director(run, checked(film, run), lambda *_: None)
    director.rehearse()
    return director


def frames_of(director):
    return [take.pictures[0].frames[0] for take in director.takes()]


def test_ticks_are_held_slowed_reversed_and_cut_and_each_frame_is_the_world_at_its_tick():
    run = busy().step(20)
    run.edit("kill", list(range(100)))
    digest = run.step(40).digest()
    keys = [(0, 0), (1, 40), (2, 40), (3, 42), (4, 2)]
    keys = [*({"at": at, "tick": tick} for at, tick in keys), {"at": 5, "tick": 60, "cut": True}]
    frames = frames_of(director_of(run, keys[0] | {"channel": "mass"}, *keys[1:], fps=2))
    assert [frame.tick for frame in frames] == [0, 20, 40, 40, 40, 41, 42, 22, 2, 2, 60]
    assert (run.tick, run.digest()) == (60, digest)
    for frame in sorted(frames, key=lambda frame: frame.tick):
        np.testing.assert_equal(frame.tiles.values, run.seek(frame.tick).channel("mass"))


@pytest.mark.parametrize(("most_marks", "passes"), [(24, 2), (4, 3)])
def test_going_backward_gives_the_same_frames_for_a_few_passes_over_the_ticks(monkeypatch, most_marks, passes):
    monkeypatch.setattr(directing, "_MOST_WAITING", 4)
    monkeypatch.setattr(directing, "_MOST_MARKS", most_marks)
    run, stepped, step = busy().step(120), [], Batch.step
    run.history.keyframe_budget = 0
    forward = frames_of(director_of(run, {"at": 0, "tick": 0}, {"at": 10, "tick": 120}))
    director = director_of(run, {"at": 0, "tick": 120}, {"at": 10, "tick": 0})
    monkeypatch.setattr(Batch, "step", lambda batch, ticks: (stepped.append(ticks), step(batch, ticks)))
    backward = frames_of(director)
    assert 120 < sum(stepped) <= passes * 120
    for one, other in zip(forward, reversed(backward), strict=True):
        np.testing.assert_equal(
            (one.tick, one.cells.values, one.sprites), (other.tick, other.cells.values, other.sprites)
        )


def test_the_camera_eases_the_short_way_across_the_seam_and_zooms_in_even_ratios():
    first = {"at": 0, "camera": {"x": 37, "y": 1, "tiles_across": 8}}
    keys = first, {"at": 2, "camera": {"x": 3, "y": 27}}, {"at": 4, "camera": {"tiles_across": 32}}
    cameras = [frame.camera for frame in frames_of(director_of(garden(), *keys))]
    assert [cameras[frame].centre for frame in (0, 4, 8)] == [(37.5, 1.5), (0.5, 29.5), (3.5, 27.5)]
    steps = np.diff([camera.centre[0] for camera in cameras[:9]]) % 40
    assert 0 < steps[0] < steps[1] < steps[3] > steps[6] > steps[7] > 0
    assert [cameras[frame].view[0] / cameras[frame].scale for frame in (8, 12, 16)] == pytest.approx([8, 16, 32])


def test_a_colouring_on_auto_keeps_one_range_and_a_chosen_range_goes_with_its_colouring():
    run = busy().step(60)
    keys = {"at": 0, "colour": "age"}, {"at": 1, "tick": 60}
    frames = frames_of(director_of(run, *keys))
    ((low, high),) = {frame.cells.range for frame in frames}
    assert low == 0 < run.cells()["age"].max() <= high
    film = parse_film(
        {"keys": [{"at": 0, "colour": "age", "colour_range": [0, 5]}, {"at": 1}, {"at": 2, "colour": "timer"}]}
    )
    assert [key.colour_range for key in film.keys] == [(0, 5), (0, 5), None]


@pytest.mark.parametrize("kind", ["lineage", "clade", "descendants"])
def test_the_camera_follows_a_colony_that_grows_over_the_seam_forward_and_backward(kind):
    run = garden(width=120, height=90, mutation_rate=0)
    specimen = {"energy": 500, "genome": {"repro_threshold": 1}, "enzymes": [{"enzyme_type": "anabolase"}]}
    run.edit("place_specimen", [70 * 120 + 119], specimen=specimen)
    founder = {name: column[run.cells()["y"] == 70][0] for name, column in run.cells().items()}
    heirs = Descendants(run.step(40), founder["id"], 0).living()
    taxa = run.phylogeny().taxa
    names = {"lineage": founder["lineage"], "clade": taxa["taxon"][taxa["kin"] == founder["lineage"]][0]}
    first = {"at": 0, "select": {kind: int(names.get(kind, founder["id"]))}, "camera": {"follow": True}}
    frames = frames_of(director_of(run, first, {"at": 2, "tick": 40}, {"at": 4, "tick": 0}, fps=2))
    assert [int(frames[frame].selected.sum()) for frame in (0, 4, 8)] == [1, len(heirs), 1]
    assert len(heirs) > 10
    for frame in frames:
        y, x = np.nonzero(frame.selected)
        pixels = np.array([frame.camera.to_pixel(place) for place in zip(x + 0.5, y + 0.5, strict=True)])
        assert ((pixels > 0) & (pixels < frame.camera.view)).all()
        assert frame.camera.zoom > 2


def test_two_branches_stand_side_by_side_with_their_labels_and_one_dissolves_into_both():
    run = garden().step(20).seek(10)
    run.edit("kill")
    keys = {"at": 0, "tick": 20, "branch": 1}, {"at": 2, "beside": 2, "labels": ["Spared", "Killed"]}
    director = director_of(run.step(10), *keys)
    assert [[len(picture.frames) for picture in director.take(time).pictures] for time in (1, 1.7)] == [[1], [1, 2]]
    shot = director.shot(director.take(2))
    assert [int((frame.cells.values > NO_CELL / 2).sum()) > 0 for frame in shot.frames] == [True, False]
    assert [card.corner[0] < 160 for card in shot.cards] == [True, False]


def test_every_overlay_is_drawn_within_the_frame_and_plots_over_time_are_uncovered():
    run = busy().step(200)
    overlays = ["counter", "legend", "key", "lineages", {"kind": "histogram", "of": "enzymes.enval_sigma", "size": 4}]
    overlays += [{"kind": "scatter", "of": ["energy", "age"]}, {"kind": "plot", "of": ["births", "deaths"]}]
    keys = {"at": 0, "tick": 20, "overlays": ["muller", "tree"]}, {"at": 1, "tick": 200}
    director = director_of(run, *keys, {"at": 2, "overlays": overlays, "caption": "σ $5 <b>"}, size="180x320")
    early, late, last = (director.shot(director.take(time)).cards for time in (0, 1, 2))
    for before, after in zip(early, late, strict=True):
        coloured = [np.ptp(np.asarray(card.image)[..., :3], axis=2) > 40 for card in (before, after)]
        assert 0 < 2 * coloured[0].sum() < coloured[1].sum()
    assert len(last) == len(overlays) + 1
    for card in last:
        assert min(card.corner) > 0
        assert (np.add(card.corner, card.image.size) < (180, 320)).all()


def test_a_formula_and_an_expression_can_colour_a_key():
    run = busy().step(10)
    (frame,) = frames_of(director_of(run, {"at": 0, "tick": 10, "channel": "A lying", "colour": "= 2 * age"}))
    assert frame.tiles.layer.label == "A lying"
    assert frame.cells.values.max() == 2 * run.cells()["age"].max()


@pytest.mark.parametrize("model", BUILT_IN)
def test_a_draft_of_any_model_runs_from_start_to_end_and_tells_only_what_the_chronicle_does(model):
    run = workbench.new(lively(model)).step(50)
    draft = workbench.draft_film(run, size="320x180")
    director = director_of(run, *draft["keys"])
    ticks = [key.tick for key in director.film.keys]
    assert (ticks[0], ticks[-1], ticks, run.tick) == (0, 50, sorted(ticks), 50)
    told = {event.text for event in workbench.chronicle(run)}
    assert {key.caption for key in director.film.keys[1:]} <= {"", *told}
    assert director.take(director.film.seconds).pictures[0].frames[0].tick == 50


def test_one_legend_has_left_before_the_next_comes():
    keys = {"at": 0, "overlays": ["legend"]}, {"at": 2, "colour": "energy"}
    director = director_of(garden(), *keys)
    cards = [[card for _, card in director.laid_out(director.take(time))] for time in (0, 0.5, 0.9, 1, 1.1, 1.5, 2)]
    assert [len(shown) for shown in cards] == [1] * 7
    first, early, leaving, middle, coming, late, last = (np.asarray(shown[0].image) for shown in cards)
    assert (np.array_equal(first, early), np.array_equal(late, last), np.array_equal(first, last)) == (
        True,
        True,
        False,
    )
    assert middle[..., 3].max() == 0 < leaving[..., 3].max() == coming[..., 3].max() < first[..., 3].max()
