from workbench.ui.docks.declarations import PanelSpec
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


PANELS = [PanelSpec("avalanche", "Avalanche", AvalanchePanel)]
