"""Figures as files: their size, their text, and what is refused."""

import re

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image
from support.figures import rows_beside, words_in

import workbench
from workbench.analysis.figures import Axis, Bars, Figure, Graph, Heat, Label, Line, Points, Segments

X = np.arange(1, 6)
PLAIN = Figure([Graph("tick", "cells", [Line(X, X**2, label="all")])], {"tick": X, "cells": X**2}, "n = 5")


def test_users_text_stays_text_everywhere(tmp_path):
    texts = ["$5 and $6", "_first", r"<b>&amp;\frac", "=1+1", "σ é →"]
    marks = [Line(X, X, label=texts[1]), Line(X, X, label="bell\x07"), Label(3, 3, texts[2])]
    graph = Graph(Axis(texts[0], ticks={2: texts[3]}), Axis(texts[4], log=True), marks, texts[0])
    Figure([graph], {"name": np.array(texts, object)}).save(tmp_path / "f.svg")
    assert [text for text in [*texts, "bell"] if text not in words_in(tmp_path / "f.svg")] == []
    assert not rows_beside(tmp_path / "f.svg")[3]["name"].startswith("=")


def test_a_pdf_has_vectors_and_truetype_text_whatever_the_users_settings_and_is_the_same_each_time():
    heat = Heat(np.arange(81), np.arange(3), np.arange(160).reshape(80, 2), label="cells", log=True)
    figure = Figure([Graph("x", "y", [heat])], {"x": X})
    first = figure.drawn("pdf")
    with mpl.rc_context({"text.usetex": True, "pdf.fonttype": 3, "lines.linewidth": 9}):
        assert figure.drawn("pdf") == first
        assert mpl.rcParams["pdf.fonttype"] == 3
    assert (b"/FontFile2" in first, b"/Subtype /Image" in first, b"/Type3" in first) == (True, False, False)


def test_a_png_has_the_size_that_was_asked_for(tmp_path):
    PLAIN.save(tmp_path / "f.PNG", width=101.6, height=50.8, dpi=100)
    assert Image.open(tmp_path / "f.PNG").size == (400, 200)
    assert [row["cells"] for row in rows_beside(tmp_path / "f.PNG")] == ["1", "4", "9", "16", "25"]


def test_a_shared_axis_holds_the_marks_of_every_graph(tmp_path):
    graphs = [Graph("tick", "a", [Line([400, 500], [1, 2])]), Graph("tick", "b", [Line([0, 4000], [1, 2])])]
    Figure(graphs, {"x": X}).save(tmp_path / "f.svg")
    assert "4,000" in words_in(tmp_path / "f.svg")


def test_long_words_are_broken_to_fit_and_nothing_touches_the_edge(tmp_path):
    words = "a long name that goes on and on " * 3
    marks = [Line(X, X * number, label=f"{number} {words}") for number in range(3)]
    rows = Axis(words, ticks={5: words[:50]})
    Figure([Graph(words, rows, marks, words)], {"x": X}, words).save(tmp_path / "f.png", 120, 120, 100)
    ink = np.asarray(Image.open(tmp_path / "f.png").convert("L")) < 200
    assert (ink.any(), ink[[0, -1]].any(), ink[:, [0, -1]].any()) == (True, False, False)


def test_empty_marks_are_drawn_as_empty_axes():
    marks = [Line([], []), Points([], []), Segments([]), Bars([], [], []), Heat([1, 2], [1, 2], [[np.nan]])]
    assert re.search(b">nothing<", Figure([Graph("nothing", Axis("y", log=True), marks)], {"x": X}).drawn("svg"))


def test_a_figure_that_cannot_be_written_leaves_the_old_one(tmp_path):
    (path := tmp_path / "f.pdf").write_text("old")
    (tmp_path / "f.pdf.csv").mkdir()
    for attempt, cause in (
        (lambda: PLAIN.save(path), "not an ordinary file"),
        (lambda: PLAIN.save(path, width="wide"), "width must be"),
        (lambda: PLAIN.save(tmp_path / "f.png", 1200, 1200, 2400), "at most 150,000,000 pixels"),
        (lambda: PLAIN.save(tmp_path / "missing" / "f.svg"), "cannot write"),
    ):
        with pytest.raises(workbench.WorkbenchError, match=cause):
            attempt()
    assert (path.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)
