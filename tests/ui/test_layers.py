"""What import-linter cannot see of the interface's layers."""

import ast
from pathlib import Path

import workbench.ui

WAYS_TO_AN_ENGINE = {"engine", "open_engine", "_batch", "_playhead"}


def test_the_interface_reads_a_run_through_run_and_never_its_engine():
    sources = list(Path(workbench.ui.__file__).parent.rglob("*.py"))
    assert any(source.name == "inspector.py" for source in sources)
    assert [
        f"{source}:{node.lineno}"
        for source in sources
        for node in ast.walk(ast.parse(source.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr in WAYS_TO_AN_ENGINE
    ] == []
