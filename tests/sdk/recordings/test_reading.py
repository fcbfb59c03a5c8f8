import sys

import pytest

from playalike import InputError, read_recordings
from tests.sdk.recordings.takes import make_take, read_with_problems


def personas(path):
    return [episode.persona for episode in read_recordings(path)]


def test_the_top_folder_names_the_persona(tmp_path):
    make_take(tmp_path / "careful" / "monday" / "am", (3,))
    take = make_take(tmp_path / "Rene\u0301 [2]", (3,))
    take.rename(take.with_name("LOUD.DEMO"))
    make_take(tmp_path, (3,))
    assert personas(str(tmp_path)) == ["careful", "René [2]", None]


def test_what_systems_and_unity_leave_lying_about_is_ignored(tmp_path):
    take = make_take(tmp_path / "careful", (3,))
    make_take(tmp_path / ".Trash", (3,))
    for name in (f"._{take.name}", f"{take.name}.meta", ".DS_Store", "Thumbs.db"):
        take.with_name(name).write_bytes(b"\0\5\26\7")
    episodes, problems = read_with_problems(tmp_path)
    assert (len(episodes), problems) == (1, [])


@pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")
def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    make_take(tmp_path / "elsewhere", (3,))
    (tmp_path / "recordings").mkdir()
    (tmp_path / "recordings" / "careful").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "recordings")
    assert personas(tmp_path / "recordings") == ["careful"]


def test_one_bad_file_is_named_and_does_not_sink_the_rest(tmp_path, caplog):
    make_take(tmp_path / "careful")
    (tmp_path / "careful" / "blank.demo").touch()
    assert personas(tmp_path) == ["careful"] * 3
    assert "blank.demo is empty" in caplog.text


def test_a_folder_of_bad_files_names_each_cause(tmp_path):
    (tmp_path / "a.demo").touch()
    (tmp_path / "b.demo").write_text("not a recording at all, though it is long enough")
    with pytest.raises(InputError, match=r"(?s)no play.*a\.demo is empty.*b\.demo is damaged"):
        read_recordings(tmp_path)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "does not exist"), (".", "holds no recordings"), ("a.txt", "is not a recording")],
)
def test_a_path_without_recordings_is_refused(tmp_path, name, cause):
    (tmp_path / "a.txt").touch()
    with pytest.raises(InputError, match=cause):
        read_recordings(tmp_path / name)
