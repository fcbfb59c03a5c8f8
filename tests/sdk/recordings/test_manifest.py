import json
from dataclasses import replace

import pytest

from playalike import InputError, read_recordings
from playalike.recordings.excerpts import excerpt
from playalike.recordings.manifest import read_manifest, write_manifest
from tests.sdk.recordings.takes import assert_same_play, make_take, read_with_problems


def list_entries(folder, *entries):
    make_take(folder / "takes", (50, 40, 30))
    episodes = [{"file": "takes/take-001.demo", **entry} for entry in entries]
    text = json.dumps({"format": 1, "episodes": episodes})
    (folder / "manifest.json").write_text(text, encoding="utf-8-sig")
    return folder


def test_a_manifest_moves_with_its_recordings(tmp_path):
    project = tmp_path / "project"
    first, _, third = read_recordings(make_take(project / "heap", (50, 40, 30)))
    listed = [replace(third, persona="bold"), replace(excerpt(first, 7, 33), persona="shy")]
    write_manifest(project / "styles", listed, project / "styles" / "frames.onnx", (0, 8, 64, 48))
    styles = project.rename(tmp_path / "moved") / "styles"
    found = read_recordings(styles)
    assert [(episode.persona, episode.index) for episode in found] == [("bold", 2), ("shy", 0)]
    for episode, original in zip(found, listed, strict=True):
        assert_same_play(episode, original)
    manifest = read_manifest(styles / "manifest.json")
    assert (manifest.encoder, manifest.crop) == ("frames.onnx", (0, 8, 64, 48))


def test_entries_drop_trim_and_relabel(tmp_path):
    folder = list_entries(
        tmp_path,
        {"persona": "all\u00a0", "file": "takes\\take-001.demo"},
        {"index": 0, "dropped": True},
        {"index": 1, "start": 1.5, "persona": "late"},
        {"index": 2, "end": 1},
    )
    assert [(e.persona, len(e), e.ending) for e in read_recordings(folder / "manifest.json")] == [
        ("all", 50, "game"),
        ("all", 40, "game"),
        ("all", 30, "game"),
        ("late", 25, "game"),
        (None, 10, "cut_off"),
    ]


def test_an_entry_for_play_that_is_not_there_is_named(tmp_path):
    episodes, (problem,) = read_with_problems(list_entries(tmp_path, {"index": 0}, {"index": 9}))
    assert len(episodes) == 1
    assert "entry 1" in problem.message


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"file": "gone.demo"}, r"gone\.demo, which is not there"),
        ({"start": 1}, "no index"),
        ({"index": 0, "start": 2, "end": 1}, "end must come after start"),
        ({"presona": "shy"}, "presona"),
        ({"index": -1}, "index"),
    ],
)
def test_a_wrong_entry_is_refused(tmp_path, entry, cause):
    with pytest.raises(InputError, match=rf"manifest\.json.*{cause}"):
        read_recordings(list_entries(tmp_path, entry))


def test_a_manifests_folder_among_recordings_is_not_a_persona(tmp_path):
    make_take(tmp_path)
    episodes, (problem,) = read_with_problems(list_entries(tmp_path / "styles", {}).parent)
    assert {episode.persona for episode in episodes} == {None}
    assert problem.kind == "nested_manifest"
