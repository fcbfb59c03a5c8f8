import plistlib

import pytest

from playalike.errors import InputError
from playalike.games.spec import Sensor
from playalike.games.unity.builds import find_program
from playalike.games.unity.cameras import is_camera

WINDOWS = ["My Game.exe", "My Game_Data/x", "UnityCrashHandler64.exe", "uninstall.exe"]
LINUX = ["v1.2.x86_64", "v1.2_Data/x", "UnityPlayer.so"]
MAC = ["Game.app/Contents/MacOS/Product", "Game.app/Contents/MacOS/.DS_Store"]


def lay_out(folder, files):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch(0o755)
    return folder


@pytest.mark.parametrize("parent", ["com.acme.app", "Game [1.2]"])
@pytest.mark.parametrize(
    ("system", "files", "ways"),
    [
        ("win32", WINDOWS, ["", "My Game", "My Game.exe"]),
        ("linux", LINUX, ["", "v1.2", "v1.2.x86_64"]),
        ("linux", ["Server", "Server_Data/x", "README"], ["", "Server"]),
        ("linux", LINUX + WINDOWS, [""]),
        ("darwin", MAC, ["", "Game", "Game.app", MAC[0]]),
    ],
)
def test_every_way_to_name_a_build(tmp_path, parent, system, files, ways):
    folder = lay_out(tmp_path / parent, files)
    assert {find_program(folder / way, system) for way in ways} == {folder / files[0]}


def test_a_bundle_with_several_programs_names_its_own(tmp_path):
    lay_out(tmp_path, [*MAC, "Game.app/Contents/MacOS/Helper"])
    listing = plistlib.dumps({"CFBundleExecutable": "Product"})
    (tmp_path / "Game.app/Contents/Info.plist").write_bytes(listing)
    assert find_program(tmp_path, "darwin") == tmp_path / MAC[0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (WINDOWS, "is a build for Windows"),
        (MAC, "is a build for macOS"),
        (["a.x86_64", "b.x86_64"], "several builds: a.x86_64, b.x86_64"),
        (["ProjectSettings/x", "Assets/x"], "a Unity project, not a build"),
        (["notes.txt"], "no build in the folder"),
    ],
)
def test_a_folder_with_no_one_build_for_this_system(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        find_program(lay_out(tmp_path, files), "linux")


def test_a_build_that_lost_its_permissions_in_a_zip(tmp_path):
    (tmp_path / "Game.x86_64").touch(0o644)
    with pytest.raises(InputError, match=r"chmod \+x"):
        find_program(tmp_path, "linux")


def test_grids_and_maps_are_not_cameras():
    assert is_camera(Sensor("Eye", (3, 84, 84), compressed=True))
    assert is_camera(Sensor("StackingSensor_size2_CameraSensor", (6, 8, 8)))
    assert not is_camera(Sensor("Food-OneHot", (5, 40, 40), compressed=True))
    assert not is_camera(Sensor("Voxels", (5, 5, 5)))
