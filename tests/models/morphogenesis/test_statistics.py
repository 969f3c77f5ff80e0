"""An organism counts and names all the types and morphogens that it has."""

import pytest

import workbench
from workbench.device.discovery import open_device
from workbench.models.morphogenesis.model import MORPHOGENESIS


def organism(types, morphogens):
    """Ids run against places. Type n has n % 11 + 1 cells, each of which holds (m + 1) / 4 of morphogen m."""
    genome = {
        "types": [{"id": 900 - place, "name": f"T{place}", "colour": f"#0000{place:02x}"} for place in range(types)],
        "morphogens": [{"id": 900 - place, "name": f"M{place}"} for place in range(morphogens)],
    }
    amounts = {900 - place: (place + 1) / 4 for place in range(morphogens)}
    cells = [
        {"q": place - types // 2, "r": row - place // 2 - 60, "type": 900 - place, "amounts": amounts}
        for place in range(types)
        for row in range(place % 11 + 1)
    ]
    return workbench.new(model="morphogenesis", genome=genome, cells=cells, width=256, height=256, sample_every=0)


def counted(*runs):
    return MORPHOGENESIS.open_engine(open_device(), [run.state() for run in runs]).statistics()


@pytest.mark.parametrize(("types", "morphogens"), [(0, 0), (2, 1), (8, 8), (9, 13), (250, 64)])
def test_every_type_and_morphogen_is_counted(types, morphogens):
    (values,) = counted(organism(types, morphogens))
    sizes = [place % 11 + 1 for place in range(types)]
    assert [values[f"type_{place}"] for place in range(types)] == sizes
    assert [values[f"morphogen_{place}"] for place in range(morphogens)] == [
        sum(sizes) * (place + 1) / 4 for place in range(morphogens)
    ]


@pytest.mark.parametrize(("types", "morphogens"), [(0, 0), (2, 1), (9, 13)])
def test_a_world_lists_just_the_statistics_that_have_values(types, morphogens):
    run = organism(types, morphogens)
    listed = [statistic.name for statistic in MORPHOGENESIS.statistics_in(run.parameters)]
    assert sorted(listed) == sorted(name for name, value in counted(run)[0].items() if value is not None)


def test_further_places_follow_the_models_own_columns_and_stay_with_their_world_in_a_batch():
    small, large = organism(2, 1), organism(10, 9)
    usual = [statistic.name for statistic in MORPHOGENESIS.statistics]
    together = counted(small, large)
    assert [list(values) for values in together] == [usual, [*usual, "type_8", "type_9", "morphogen_8"]]
    assert together == counted(small) + counted(large)


def test_types_and_morphogens_go_by_their_names_and_colours():
    listed = {one.name: (one.label, one.colour) for one in MORPHOGENESIS.statistics_in(organism(10, 9).parameters)}
    assert listed["type_9"] == ("T9", "#000009")
    assert listed["morphogen_8"] == ("M8", None)


def test_a_shared_or_missing_name_still_tells_them_apart():
    genome = {
        "types": [{"id": 0, "name": "Skin"}, {"id": 7}, {"id": 2, "name": "Births"}],
        "morphogens": [{"id": 0, "name": "Skin"}],
    }
    run = workbench.new(model="morphogenesis", genome=genome)
    labels = [statistic.label for statistic in MORPHOGENESIS.statistics_in(run.parameters)]
    assert labels[2:7] == ["Skin (type 0)", "cell type 7", "Births (type 2)", "Skin (morphogen 0)", "Births"]
