"""What the inspector says of a tile's landscape."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.microcosm import walls
from workbench.models.microcosm.feeds import feed_text
from workbench.models.microcosm.landscape_tables import PAINTED
from workbench.models.microcosm.terrain import Terrain
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Node


def sensed_tiles(terrain: Terrain, site: int, parameters: Values) -> NDArray[Any]:
    """Those whose mean enval a cell on this site senses. For a wall, the site alone."""
    size = parameters["width"], parameters["height"]
    return walls.tiles_in_reach(site, parameters["sensing_radius"], terrain.walls, *size)


def landscape_nodes(terrain: Terrain, site: int) -> list[Node]:
    """Only those that matter on this tile. The rates and the target are as the season leaves them at its mean."""
    here = np.array([site], np.int32)

    def node(table: str, name: str) -> Node:
        column = PAINTED[table][name]
        return Node(name, column.decode(terrain.values(name, here)[0]), column.help)

    if site in terrain.walls:
        return [Node("wall", "yes", "Nothing passes it, and its enval stays as it is.")]
    nodes = []
    if terrain.values("flow_rate", here)[0]:
        feed = feed_text(terrain.feeds[terrain.values("feed", here)[0]])
        nodes.append(node("flow_tiles", "flow_rate"))
        nodes.append(Node("feed", feed, "What it is refilled with."))
        nodes.append(node("feed_tiles", "feed_strength"))
    if terrain.values("hold_rate", here)[0]:
        nodes += [node("held_tiles", name) for name in ("held_enval", "hold_rate", "enval_swing")]
    return nodes
