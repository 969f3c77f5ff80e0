from workbench.testing import Contract


class TestSandpile(Contract):
    model = "sandpile"
    parameters = {"width": 19, "height": 13, "rain": 0.1}
    digests = {1: "d27ffb642c710e5a"}

    def edits(self, run):
        yield "pour", {"x": 3, "y": 4, "radius": 2}, {"grains": 9}
        yield "set_parameters", None, {"rain": 0.3}
