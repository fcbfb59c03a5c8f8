import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from playalike.reports import charts, maps, pictures
from playalike.reports.drawing import Axis

NAME = '<b onclick="x">&</b>'
LINE = np.array([[0.0, 0, 0], [10, 0, 0], [10, 0, 5]])


def parsed(markup):
    return ElementTree.fromstring(str(markup))


@pytest.mark.parametrize(
    "plot",
    [
        charts.lines(NAME, {NAME: ([0, 1], [1, 2])}, x_label=NAME, y_label=NAME),
        charts.scatter(NAME, {NAME: ([0], [1])}, notes={NAME: [NAME]}),
        charts.bars(NAME, [NAME], {NAME: [3]}),
        charts.heatmap(NAME, [[1]], [NAME], [NAME]),
        maps.paths(NAME, {NAME: [LINE]}, animated=True),
    ],
    ids=["lines", "scatter", "bars", "heatmap", "paths"],
)
def test_names_stay_text(plot):
    figure = parsed(plot)
    assert figure.find("figcaption").text == NAME
    assert not list(figure.iter("b"))


@pytest.mark.parametrize("values", [[], [np.nan], [5, 5], [0, np.inf, 1e-12], [-3e9, 4e9]], ids=str)
def test_awkward_values_leave_no_broken_numbers(values):
    steps = list(range(len(values)))
    names = list(map(str, steps))
    drawn = [
        charts.lines("", {"a": (steps, values)}),
        charts.scatter("", {"a": (steps, values)}),
        charts.bars("", names, {"a": values}),
        charts.heatmap("", [values], ["a"], names),
        maps.paths("", {"a": [np.column_stack([steps, values])]}),
    ]
    assert not re.search(r"nan|inf", "".join(drawn))


def test_bars_are_as_tall_as_their_values():
    bars = parsed(charts.bars("", ["x", "y"], {"a": [1, 3]})).iter("rect")
    low, high = (float(bar.get("height")) for bar in bars)
    assert high == pytest.approx(3 * low, rel=1e-3)


def test_ticks_are_round():
    assert [value for value, _ in Axis(3, 97, 0, 1).ticks()] == [20, 40, 60, 80]


@pytest.mark.parametrize("path", [LINE, LINE[:, [0, 2, 1]]], ids=["from above", "2D"])
def test_a_map_keeps_the_proportions_of_the_world(path):
    trace = next(parsed(maps.paths("", {"a": [path]})).iter("path")).get("d")
    start, corner, end = np.array(re.findall(r"[\d.]+", trace), float).reshape(3, 2)
    assert corner[0] - start[0] == pytest.approx(2 * (corner[1] - end[1]))


def test_a_clip_holds_every_frame():
    frames = np.stack([np.full((8, 16, 3), shade, np.uint8) for shade in (0, 120, 250)])
    encoded = re.search(r"base64,([^\"]+)", pictures.clip("", frames))[1]
    clip = Image.open(io.BytesIO(base64.b64decode(encoded)))
    assert (clip.n_frames, clip.size) == (3, (16, 8))
