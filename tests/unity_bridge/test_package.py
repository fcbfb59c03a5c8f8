"""What Unity demands of a package, and what each kind of build is left with."""

import json
import re
from importlib.metadata import version

import pytest

DEVELOPMENT_ONLY = ("Take", "LiveTake", "RecorderOverlay", "ScreenPictures", "ProbeSession")
UNITYS_OWN = {
    "Unity.ML-Agents",
    "Unity.InputSystem",
    "UnityEngine.TestRunner",
    "UnityEditor.TestRunner",
}


@pytest.fixture(scope="module")
def assets(package):
    paths = [path for path in package.rglob("*") if "__pycache__" not in path.parts]
    return [path for path in paths if path.suffix != ".meta" and not path.name.endswith("~")]


def test_every_asset_has_its_meta_with_a_guid_of_its_own(package, assets):
    metas = {path.with_name(f"{path.name}.meta"): path for path in assets}
    assert set(package.rglob("*.meta")) == set(metas)

    guids = set()
    for meta, asset in metas.items():
        text = meta.read_text(encoding="utf-8")
        guids.add(re.match(r"fileFormatVersion: 2\nguid: ([0-9a-f]{32})\n", text)[1])
        assert ("folderAsset: yes" in text) == asset.is_dir()
    assert len(guids) == len(metas)


def test_the_manifest_matches_the_project(package, assets):
    manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))

    assert manifest["version"] == version("playalike")
    assert all(name.startswith("com.unity.") for name in manifest["dependencies"])
    assert {package / sample["path"] for sample in manifest["samples"]} == {
        path for path in assets if path.parent.name == "Samples~"
    }
    assert {path.suffix for path in assets} <= {"", ".asmdef", ".cs", ".json", ".md", ".py"}


def test_every_script_is_in_an_assembly_whose_references_exist(package, assets):
    defined = {
        path.parent: json.loads(path.read_text(encoding="utf-8"))
        for path in assets
        if path.suffix == ".asmdef"
    }
    names = {assembly["name"] for assembly in defined.values()}
    assert len(names) == len(defined)

    for folder, assembly in defined.items():
        assert set(assembly["references"]) <= names | UNITYS_OWN
        assert (assembly.get("includePlatforms") == ["Editor"]) == (folder.name == "Editor")
        is_test = "UNITY_INCLUDE_TESTS" in assembly.get("defineConstraints", ())
        assert is_test == (folder.parent == package / "Tests")
    for script in (path for path in assets if path.suffix == ".cs"):
        assert defined.keys() & set(script.parents), script


def test_a_release_build_keeps_the_components_but_none_of_their_workings(harness, compiled):
    editor, development, release = (
        harness("Editing.Surface", compiled / build / "Playalike.dll")
        for build in ("editor", "development", "release")
    )

    def seen_by_scenes_and_scripts(types):
        return {
            name: (members["saved"], members["callable"])
            for name, members in types.items()
            if members["isPublic"]
        }

    public = seen_by_scenes_and_scripts(release)
    assert public == seen_by_scenes_and_scripts(development) == seen_by_scenes_and_scripts(editor)
    assert "m_Weights" in public["PersonaSlider"][0]
    assert "ReportEvent" in public["PlaytestProbe"][1]
    for name in ("PersonaRecorder", "PlaytestProbe", "ScreenSensor"):
        assert development[name]["hidden"]
        assert not release[name]["hidden"]
    assert development.keys() >= set(DEVELOPMENT_ONLY)
    assert release.keys().isdisjoint(DEVELOPMENT_ONLY)

    code = (compiled / "release" / "Playalike.dll").read_bytes()
    for trace in (b"DemonstrationWriter", b"SideChannel", b"FileStream", b"logMessageReceived"):
        assert trace in (compiled / "development" / "Playalike.dll").read_bytes()
        assert trace not in code
