from workbench.ui.docks.declarations import ActionSpec, PanelSpec
from workbench.ui.docks.editor import ModelPanel
from workbench.ui.kit.widgets import column, label


class AvalanchePanel(ModelPanel):
    def build(self):
        self.text = label(wraps=True)
        self.setLayout(column(self.text, None))

    def reading(self):
        return lambda open_run: int((open_run.run.channel("grains") >= 4).sum())

    def present(self, result):
        self.text.setText(f"Tiles about to topple: {result:,}")


def pour_everywhere(context):
    context.session.do(lambda open_run: open_run.run.edit("pour"))


PANELS = [PanelSpec("avalanche", "Avalanche", AvalanchePanel)]
ACTIONS = [ActionSpec("pour", "&Pour Everywhere", pour_everywhere)]
