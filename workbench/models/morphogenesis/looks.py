"""How an organism is drawn."""

from workbench.sdk.looks import BODIES, Looks, Symbol

LOOKS = Looks(symbols=(Symbol("A cell, touching up to six others", "hexagon", "#56b4e9", BODIES, group="Cells"),))
