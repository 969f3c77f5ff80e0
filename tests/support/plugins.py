"""Plug-ins for a test to put on a process's path, made from the example model."""

import shutil
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "docs" / "example-model"


def add_plugin(site, name, files=None, *, entry=None):
    """Lays the sandpile out as pip would, under this name. `files` gives other texts, or None to leave one out."""
    package = site / name
    shutil.copytree(EXAMPLE / "sandpile", package, ignore=shutil.ignore_patterns("__pycache__", "commands.py"))
    (package / "__init__.py").write_text((package / "__init__.py").read_text().replace('"sandpile"', repr(name)))
    for path, text in (files or {}).items():
        if text is None:
            (package / path).unlink()
        else:
            (package / path).write_text(text)
    metadata = site / f"{name}-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(f"[workbench.models]\n{entry or f'{name} = {name}:MODEL'}\n")
    return package
