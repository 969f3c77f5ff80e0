"""Help → Lessons, which lists those that come with the models."""

from functools import partial
from pathlib import Path

from workbench.files import parse_toml, read_text
from workbench.models.registry import MODELS, guarding
from workbench.runs.scenario import read_scenario

from ..docks.declarations import ActionSpec, Context, Menu
from .shell import menu_text


def _start(path: Path, context: Context) -> None:
    context.documents.start(read_scenario(path))


def lesson_actions() -> list[ActionSpec]:
    actions = []
    for model in MODELS.values():
        for path in sorted(model.home.lessons.glob("*.toml")):
            with guarding(model.name, f"lesson {path.name}"):
                title = menu_text(str(parse_toml(read_text(path)).get("title", path.stem)))
                action_id, start = f"lesson-{model.name}-{path.stem}", partial(_start, path)
                actions.append(ActionSpec(action_id, f"&{title}", start, Menu.LESSONS, needs_world=False))
    return actions
