"""What the view can colour an organism's grid and cells by."""

from workbench.models.morphogenesis.entries import View
from workbench.models.morphogenesis.genome import genome_of, names_in
from workbench.models.morphogenesis.parameters import view_of
from workbench.sdk.declarations import Layer
from workbench.sdk.fields import Values

CHANNELS = (
    Layer("grid", "Grid", "The grid, and its edge.", "categorical", ("inside", "edge"), ("#434b57", "#7a4a42")),
)


def _chosen_trait(view: View) -> str:
    match view["colouring"]:
        case "three morphogens":
            return "three_morphogens"
        case "one morphogen":
            return "one_morphogen"
        case "type":
            return "type"
        case "gene":
            return f"gene_{view['gene']}"
        case "condition":
            return f"condition_{view['condition']}"


def traits(parameters: Values) -> list[Layer]:
    """Those of a world with this genome. The one that its view chooses comes first."""
    genome = genome_of(parameters)
    view = view_of(parameters)
    types = Layer(
        "type",
        "Cell type",
        "Its type's place in the genome's list.",
        "categorical",
        categories=tuple(names_in(genome, "types").values()),
        colours=tuple(cell_type["colour"] for cell_type in genome["types"]),
    )
    morphogens = [
        Layer(f"morphogen_{identity}", f"Morphogen: {name}", "Its concentration.")
        for identity, name in names_in(genome, "morphogens").items()
    ]
    genes = [
        Layer(
            f"gene_{identity}",
            f"Gene: {name}",
            "Whether the gene is active.",
            "categorical",
            categories=("inactive", "active"),
            colours=(view["inactive"], view["active"]),
        )
        for identity, name in names_in(genome, "genes").items()
    ]
    conditions = [
        Layer(
            f"condition_{identity}",
            f"Condition: {name}",
            "Whether the condition is true.",
            "categorical",
            categories=("unmet", "met"),
            colours=(view["unmet"], view["met"]),
        )
        for identity, name in names_in(genome, "conditions").items()
    ]
    layers = [
        types,
        Layer(
            "three_morphogens",
            "Three morphogens",
            "Three morphogens at once, as red, green and blue. The Genome panel's Colours page chooses them.",
            "rgb",
        ),
        Layer(
            "one_morphogen",
            "One morphogen",
            "One morphogen, as grey. The Genome panel's Colours page chooses it.",
            "rgb",
        ),
        *morphogens,
        Layer("neighbours", "Neighbours", "How many of the six sites around the cell are occupied.", range=(0, 6)),
        Layer("age", "Age", "The steps since it was born."),
        *genes,
        *conditions,
    ]
    chosen = _chosen_trait(view)
    return sorted(layers, key=lambda layer: layer.name != chosen)
