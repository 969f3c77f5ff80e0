"""What the gene form's boxes offer, in plain words. An option's value is the byte that it writes."""

import functools

from workbench.models.plants.genes import (
    ALWAYS,
    FIRST_BYTE_OF,
    NOTHING,
    UNUSED,
    condition_words,
    scale_of,
    sentence,
    slots,
)
from workbench.models.plants.opcodes import CONDITIONS
from workbench.models.plants.routes import Routes, is_empty
from workbench.sdk.opcodes import Opcodes

from ...kit.choice_box import Option
from .shapes import shape_icon

_TISSUES = {
    "leaf": ("a leaf", "It gains energy from light for as long as it lives, unless it touches another leaf."),
    "root": ("a root", "It gains energy from the organic matter on its tile, until that runs out."),
    "antenna": ("an antenna", "It gains energy from the charge on its tile, until that runs out."),
}

_TOPICS = (
    ("Energy", "energy", 100),
    ("Room to grow", "free", 4),
    ("Depth in the plant", "level", 3),
    ("Chance", "chance", 128),
    ("Other cells", "attached", 0),
    ("Other cells", "food", 0),
    ("Light", "light", 0),
    ("Poison", "poison", 0),
    ("Organic matter", "poor_tile", 100),
    ("Organic matter", "organic", 900),
    ("Charge", "charge", 900),
)
"""A heading, a part of the names of the conditions under it, and the amount that they start with."""


def _topic(condition: int) -> tuple[str, str, int]:
    return next(topic for topic in _TOPICS if topic[1] in CONDITIONS.names[condition])


def usual_parameter(condition: int) -> int:
    """A p with which the condition sometimes holds in a usual world, and sometimes does not."""
    scale = scale_of(condition)
    return scale.amounts.index(_topic(condition)[2]) if scale else 0


@functools.cache
def condition_options() -> list[Option]:
    """The value of "always" is ALWAYS, which is two bytes."""
    options = [
        Option(UNUSED, "no condition"),
        Option(ALWAYS, "always", note="For a command that is given in any case."),
    ]
    for number in sorted(range(len(CONDITIONS)), key=lambda number: _TOPICS.index(_topic(number))):
        options.append(Option(number, condition_words(number, None), _topic(number)[0], CONDITIONS.notes[number]))
    return options


def command_options(commands: Opcodes) -> list[Option]:
    listed = [Option(number, words, note=commands.notes[number]) for number, words in enumerate(commands.words)]
    return [Option(UNUSED, "no command", note="The sprout only goes on to another gene."), *listed]


def gene_options(routes: Routes, words: str, *, with_icons: bool = False) -> list[Option]:
    """Every gene, as `words` with its number in it. Those in use come first, and then a new one."""
    genes = routes.genes
    written = [gene for gene in range(len(genes)) if not is_empty(genes[gene])]
    named = {link.target for gene in written for link in routes.exits(gene)}
    spare = [gene for gene in range(len(genes)) if not (routes.reaches(gene) or gene in written or gene in named)]
    groups = {
        "Genes in use": sorted(routes.depths),
        "A new gene": spare[:1],
        "Genes that cannot be reached": [
            gene for gene in range(len(genes)) if not routes.reaches(gene) and gene not in spare
        ],
        "More empty genes": spare[1:],
    }
    shape = shape_icon("sprout") if with_icons else None
    return [
        Option(
            gene,
            words.format(gene),
            group,
            "" if is_empty(genes[gene]) else sentence(genes[gene], slots(len(genes))),
            shape,
        )
        for group, members in groups.items()
        for gene in members
    ]


def child_options(routes: Routes) -> list[Option]:
    tissues = [
        Option(FIRST_BYTE_OF[name], words, note=note, icon=shape_icon(name)) for name, (words, note) in _TISSUES.items()
    ]
    return [Option(UNUSED, NOTHING), *tissues, *gene_options(routes, "a sprout that runs gene {}", with_icons=True)]
