import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.discovery_data import play
from playalike import InputError, read_recordings
from playalike.recordings.excerpts import excerpt
from playalike.recordings.manifest import read_manifest
from playalike.recordings.writing import write_take
from playalike_trainers import discover, restyle
from playalike_trainers.discovery import encoder_training
from playalike_trainers.discovery.encoder import load_encoder
from tests.trainers.discovery.walkers import film_square, write_table

GROUPS = [(14, {}), (12, {"speed": 3}), (10, {"jumps": 0.6})]


@pytest.fixture
def log(tmp_path):
    write_table(tmp_path / "log.csv", GROUPS)
    return tmp_path / "log.csv"


@pytest.fixture
def found(log):
    discover(log, log.parent / "styles")
    return log.parent / "styles"


def personas(folder):
    return Counter(episode.persona for episode in read_recordings(folder))


def test_the_command_labels_recordings_and_leaves_them_untouched(tmp_path, playalike_command):
    path = tmp_path / "log.csv"
    truth, before = write_table(path, GROUPS), path.read_bytes()
    done = playalike_command("discover", path, "--out", tmp_path / "out", "--json")
    result = json.loads(done.stdout)
    assert result["styles"] == ["style-1", "style-2", "style-3"]
    expected = [(str(path), index, f"style-{group + 1}") for index, group in enumerate(truth)]
    assert [(one["file"], one["index"], one["style"]) for one in result["episodes"]] == expected
    assert [
        (str(e.file), e.index, e.persona) for e in read_recordings(tmp_path / "out")
    ] == expected
    assert "jumping is higher" in result["details"]["style-3"]["sentence"]
    assert path.read_bytes() == before

    edits = ["--merge", "style-1,style-2=walker", "--rename", "style-3=hopper"]
    playalike_command("restyle", tmp_path / "out", *edits)
    assert personas(tmp_path / "out") == {"walker": 26, "hopper": 10}


def test_state_needs_no_torch(log):
    code = "import sys, playalike_trainers as p; p.discover(*sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, log, log.parent / "out"]
    assert "torch" not in subprocess.check_output(command, text=True).split()


def test_videos_are_told_apart_and_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder_training, "MOST_STEPS", 40)
    random = np.random.default_rng(0)
    for number in range(40):
        film_square(tmp_path / "videos" / f"{number:02}.mp4", random, upright=number % 2)
    result = discover(tmp_path / "videos", tmp_path / "out", crop=(2, 2, 44, 44))
    assert adjusted_rand_score([0, 1] * 20, [one.style for one in result.episodes]) == 1
    manifest = read_manifest(tmp_path / "out" / "manifest.json")
    assert manifest.crop == (2, 2, 44, 44)
    assert load_encoder(tmp_path / "out" / manifest.encoder).kind == "stdim-vae"
    page = result.report.read_text(encoding="utf-8")
    for caption in ("A typical episode", "RISER, smooth masks", "RISERD, single blocks"):
        assert page.count(f"<figcaption>{caption}<") == 2


def test_the_stubs_that_end_takes_are_no_style(tmp_path):
    episodes = play("navigation", "strafe", 36, seed=0)
    for first in range(0, 36, 3):
        write_take(
            tmp_path / "takes", [*episodes[first : first + 2], excerpt(episodes[first + 2], 0, 4)]
        )
    result = discover(tmp_path / "takes", tmp_path / "out")
    assert (result.styles, len(result.episodes)) == (["style-1"], 36)
    assert "--styles" in result.describe()


def test_real_unity_recordings_all_get_a_style(unity_files, tmp_path):
    result = discover(unity_files / "spoorado", tmp_path, styles=2)
    assert sum(personas(tmp_path).values()) == len(read_recordings(unity_files / "spoorado"))
    assert len(result.styles) == 2


@pytest.mark.parametrize("count", [1, 2, 30])
def test_few_or_identical_episodes_are_one_style(tmp_path, count):
    rows = [f"{episode},{step},7" for episode in range(count) for step in range(3)]
    (tmp_path / "log.csv").write_text("\n".join(["episode,height,gold", *rows]))
    assert discover(tmp_path / "log.csv", tmp_path / "out").styles == ["style-1"]


def test_column_names_stay_text_on_the_page(log):
    log.write_text(log.read_text().replace("jumping", "<script>j</script>"))
    page = discover(log, log.parent / "out").report.read_text(encoding="utf-8")
    assert "&lt;script&gt;j" in page
    assert "<script>" not in page


def test_nothing_of_the_users_is_replaced(log, found):
    with pytest.raises(InputError, match="holds the recordings"):
        discover(log.parent, log.parent)
    (log.parent / "report.html").write_text("mine")
    with pytest.raises(InputError, match="not from discover"):
        discover(log, log.parent)
    restyle(found, rename={"style-1": "calm"})
    discover(log, found)
    (earlier,) = found.glob("manifest-*.json")
    assert "calm" in earlier.read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"evidence": "screen"}, "no screen"),
        ({"styles": 37}, "too few for 37"),
        ({"encoder": "big"}, "not one of"),
    ],
)
def test_impossible_options_are_refused(log, options, cause):
    with pytest.raises(InputError, match=cause):
        discover(log, log.parent / "out", **options)


def test_styles_can_be_swapped_dropped_and_restored(found):
    result = restyle(found, rename={"style-1": "style-2", "style-2": "style-1"}, drop=["style-3"])
    assert personas(found) == {"style-2": 14, "style-1": 12}
    assert "2 styles in 26 episodes" in result.report.read_text(encoding="utf-8")
    restyle(found, restore=["style-3"])
    assert personas(found)["style-3"] == 10


def test_a_refused_edit_changes_nothing(found):
    before = (found / "manifest.json").read_bytes()
    for cause, edit in {
        "no style 'style-9'": {"drop": ["style-9"]},
        "already a style": {"rename": {"style-1": "Style-2"}},
        "every style": {"drop": ["style-1", "style-2", "style-3"]},
        "name of a folder": {"rename": {"style-1": "../up"}},
        "in a mix": {"rename": {"style-1": "a,b"}},
        "two new names": {"rename": {"style-1": "a"}, "merge": {"b": ["style-1", "style-2"]}},
    }.items():
        with pytest.raises(InputError, match=cause):
            restyle(found, **edit)
    assert (found / "manifest.json").read_bytes() == before
