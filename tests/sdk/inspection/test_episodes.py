import json
import unicodedata
from dataclasses import replace

import pytest

import playalike
from playalike import InputError, read_recordings
from playalike.recordings.manifest import write_manifest
from playalike.recordings.splitting import split_long
from playalike.recordings.writing import write_take
from tests.sdk.recordings.takes import make_episode, make_take, read_with_problems


@pytest.fixture
def folder(tmp_path):
    make_take(tmp_path / "my plây" / "bold", (50, 40, 30))
    make_take(tmp_path / "my plây" / "shy", (20, 10))
    return tmp_path / "my plây"


def play(folder):
    return [(episode.persona, len(episode)) for episode in read_recordings(folder)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_listing_writes_nothing(folder):
    before = contents(folder)
    listed = playalike.episodes(folder)
    assert [episode.name for episode in listed.episodes][2:4] == [
        "bold/take-001.demo:2",
        "shy/take-001.demo:0",
    ]
    assert contents(folder) == before


def test_edits_reach_every_reader_touch_no_original_and_can_be_undone(folder, playalike_command):
    before, original = contents(folder), play(folder)
    edits = "--drop", "bold/take-001:0", "--trim", "bold\\take-001:1=1..2.5"
    edits += "--relabel", "shy/take-001.demo:1=Bold"
    listed = json.loads(playalike_command("episodes", folder, *edits, "--json").stdout)
    assert [e["dropped"] for e in listed["episodes"]] == [True, False, False, False, False]
    assert play(folder) == [("bold", 15), ("bold", 30), ("shy", 20), ("bold", 10)]
    assert before.items() <= contents(folder).items()
    playalike.episodes(
        folder,
        restore="bold",
        trim={"bold/take-001:1": (None, None)},
        relabel={"shy/take-001": "shy"},
    )
    assert play(folder) == original


def test_later_takes_count_and_edits_move_with_the_folder(folder):
    playalike.episodes(folder, drop="bold/take-001:1-2", relabel={"shy": "bold"})
    make_take(folder / "shy", (7,))
    moved = folder.rename(folder.with_name("moved"))
    assert play(moved) == [("bold", 50), ("bold", 20), ("bold", 10), ("shy", 7)]


def test_a_new_take_does_not_inherit_the_edits_of_a_deleted_one(folder):
    playalike.episodes(folder, drop="shy/take-001:0")
    for path in list((folder / "shy").iterdir()):
        path.unlink()
    make_take(folder / "shy", (7,))
    episodes, (problem,) = read_with_problems(folder)
    assert (len(episodes[-1]), problem.kind) == (7, "missing")


def test_edits_in_a_personas_folder_hold_for_the_folder_above(folder):
    playalike.episodes(folder / "bold", drop="take-001:0-1")
    assert play(folder) == [("bold", 30), ("shy", 20), ("shy", 10)]
    playalike.episodes(folder, restore="bold/take-001:1")
    assert play(folder)[:2] == [("bold", 40), ("bold", 30)]


def test_a_take_that_a_full_manifest_lacks_is_named_and_can_be_taken_in(folder):
    write_manifest(folder, read_recordings(folder / "bold"))
    episodes, (problem,) = read_with_problems(folder)
    assert len(episodes) == 3
    assert '--restore "shy/take-001.demo"' in problem.message
    playalike.episodes(folder, restore="shy/take-001.demo")
    assert read_with_problems(folder)[1] == []
    assert play(folder)[3:] == [("shy", 20), ("shy", 10)]


def test_the_blocks_that_discover_lists_are_named_by_their_start(tmp_path):
    take = write_take(tmp_path / "heap", [make_episode(90, ending="cut_off")])
    blocks = split_long(read_recordings(take), seconds=3)
    write_manifest(tmp_path / "styles", [replace(block, persona="a") for block in blocks])
    names = [episode.name for episode in playalike.episodes(tmp_path / "styles").episodes]
    assert names[1] == "../heap/take-001.demo:0@3"
    with pytest.raises(InputError, match="in parts"):
        playalike.episodes(tmp_path / "styles", trim={"take-001:0": (1, 2)})
    playalike.episodes(tmp_path / "styles", drop=names[1], trim={"take-001:0@6": (6, 7)})
    assert play(tmp_path / "styles") == [("a", 30), ("a", 10)]


@pytest.mark.parametrize("is_full", [False, True])
def test_a_manifest_outlives_a_change_in_how_accents_are_stored(folder, is_full):
    apart = (folder / "shy").rename(folder / unicodedata.normalize("NFD", "rêveur"))
    if is_full:
        write_manifest(folder, read_recordings(folder))
    playalike.episodes(folder, drop="rêveur/take-001:0")
    apart.rename(folder / "rêveur")
    episodes, problems = read_with_problems(folder)
    assert ([(e.persona, len(e)) for e in episodes[3:]], problems) == ([("rêveur", 10)], [])


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"drop": "take-001"}, "may be bold/take-001.demo or shy/take-001.demo"),
        ({"drop": ["bold/take-001:0", "shy/take-001:9"]}, "no such take or episode"),
        ({"drop": ["bold", "shy"]}, "Keep at least one"),
        ({"trim": {"shy": (1.5, None)}}, "leave nothing of shy/take-001.demo:1"),
        ({"trim": {"shy": (2, 1)}}, "START..END"),
        ({"trim": {"shy": (float("nan"), 1)}}, "START..END"),
        ({"relabel": {"shy": "aux"}}, "name of a folder"),
    ],
)
def test_a_refused_edit_changes_nothing(folder, edit, cause):
    with pytest.raises(InputError, match=cause):
        playalike.episodes(folder, **edit)
    assert not (folder / "manifest.json").exists()
