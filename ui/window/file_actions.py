"""The entries of the File menu."""

from ..docks.declarations import ActionSpec, Menu
from ..session.open_run import Status
from .shell import has_cells, has_family_tree, menu_text


def _own_file_title(status: Status) -> str:
    assert status.model.own_file is not None
    return f"As {status.model.own_file.suffixes[0]}…"


FILE_ACTIONS = (
    ActionSpec(
        "new",
        "&New World…",
        lambda context: context.documents.new(),
        Menu.FILE,
        shortcut="Ctrl+N",
        icon="file-plus-outline",
        needs_world=False,
    ),
    ActionSpec(
        "open",
        "&Open…",
        lambda context: context.documents.open(),
        Menu.FILE,
        shortcut="Ctrl+O",
        icon="folder-open-outline",
        needs_world=False,
    ),
    ActionSpec(
        "save",
        "&Save",
        lambda context: context.documents.save(),
        Menu.FILE,
        shortcut="Ctrl+S",
        icon="content-save-outline",
        starts_group=True,
    ),
    ActionSpec(
        "save-as", "Save &As…", lambda context: context.documents.save(rename=True), Menu.FILE, shortcut="Ctrl+Shift+S"
    ),
    ActionSpec("save-scenario", "Save as S&cenario…", lambda context: context.documents.save_scenario(), Menu.FILE),
    ActionSpec(
        "export-cells",
        "&Cells as a Table…",
        lambda context: context.documents.export_cells(),
        Menu.EXPORT,
        enabled=has_cells,
        live_title=lambda status: f"&{menu_text(status.model.cell_noun.many.title())} as a Table…",
    ),
    ActionSpec("export-fields", "&Fields as Arrays…", lambda context: context.documents.export_fields(), Menu.EXPORT),
    ActionSpec(
        "export-statistics",
        "&Statistics as a Table…",
        lambda context: context.documents.export_statistics(),
        Menu.EXPORT,
    ),
    ActionSpec(
        "export-phylogeny",
        "&Phylogeny…",
        lambda context: context.documents.export_phylogeny(),
        Menu.EXPORT,
        enabled=has_family_tree,
    ),
    ActionSpec("export-replay", "&Replay…", lambda context: context.documents.export_replay(), Menu.EXPORT),
    ActionSpec(
        "export-own-file",
        "&Model's Own File…",
        lambda context: context.documents.export_own_file(),
        Menu.EXPORT,
        offered=lambda model: model.own_file is not None,
        live_title=_own_file_title,
    ),
    ActionSpec(
        "quit",
        "&Quit",
        lambda context: context.window.close(),
        Menu.FILE,
        shortcut="Ctrl+Q",
        needs_world=False,
        starts_group=True,
    ),
)
