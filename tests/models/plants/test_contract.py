"""A small world in which much happens, with edits of every kind, keeps what every model promises."""

from support.contract import PATCH, LargeModelContract


class TestPlants(LargeModelContract):
    model = "plants"
    digests = {1: "bab16217a9c12ea9"}
    parameters = {"width": 19, "height": 13, "founder_spacing": 1, "mutation_chance": 0.5, "founder_energy": 90}
    other_values = {"specimen": {"genes": [[1] * 21] * 32}, "patch": [{"gene": 1, "byte": 1, "value": 1}]}

    def edits(self, run):
        for kind in ("set_soil", "add_soil", "kill", "build_wall"):
            yield kind, PATCH, {}
        yield "remove_wall", {"x": 3, "y": 4, "radius": 1}, {}
        yield "place_specimen", PATCH, {"specimen": {"genes": [[0, 0, 64, *[255] * 18]] * 32}}
        yield "patch_genome", PATCH, {"patch": [{"gene": 0, "byte": 0, "value": 80}]}
        yield "place_founders", None, {"density": 0.5}
        yield "set_parameters", None, {"light_base": 20}
