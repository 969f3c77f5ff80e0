"""Writes each built-in model's page in docs/reference, from its declarations: `python packaging/make_reference.py`."""

from pathlib import Path

from workbench.models.registry import BUILT_IN
from workbench.sdk.reference import reference

FOLDER = Path(__file__).parents[1] / "docs" / "reference"

if __name__ == "__main__":
    for model in BUILT_IN.values():
        (FOLDER / f"{model.name}.md").write_text(reference(model), "utf-8", newline="\n")
