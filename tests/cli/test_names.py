"""Names and paths as designers choose them, from recording to a model."""

import shutil
import unicodedata

import pytest

import playalike
import playalike_trainers
from playalike.runtime.mix import parse_mix
from playalike_trainers.imitation import cloning
from tests.trainers.lane import Lane

GAME = f"python:{__name__}:Named"
DREAMER, RUSHER = "rêveur 夢", "50% fast, a=b & [c]"


class Named(Lane):
    personas = (DREAMER, DREAMER.upper(), RUSHER)

    def script(self, persona, rng):
        return super().script("hop" if persona == RUSHER else "walk", rng)


def apart(name):
    """As macOS may store it."""
    return unicodedata.normalize("NFD", name)


@pytest.fixture
def project(tmp_path):
    project = tmp_path / "Mes données [v1.2] 100%"
    for persona in (DREAMER, RUSHER):
        playalike.record(GAME, persona, project / "prises é", scripted=True, episodes=12)
    return project


def test_another_spelling_of_a_persona_adds_to_its_folder(project):
    folder = (project / "prises é" / DREAMER).rename(project / "prises é" / apart(DREAMER))
    for name in (DREAMER, DREAMER.upper()):
        recorded = playalike.record(GAME, name, folder.parent, scripted=True, episodes=1)
        assert recorded.persona == DREAMER
    assert len(list(folder.glob("*.demo"))) == 3
    assert [one.name for one in playalike.inspect(folder.parent).personas] == [RUSHER, DREAMER]


def test_names_reach_the_model_and_can_be_given_in_a_mix(project, monkeypatch):
    monkeypatch.setattr(cloning, "FEWEST_STEPS", 20)
    recordings, run = project / "prises é", project / "entraînement 1"
    (recordings / DREAMER).rename(recordings / apart(DREAMER))
    result = playalike_trainers.train(recordings, run)
    assert playalike.inspect(result.model).personas == (RUSHER, DREAMER)
    assert parse_mix({apart(DREAMER): 1}, result.personas).tolist() == [0, 1]
    mix = f"{RUSHER}=1,{apart(DREAMER)}=3"
    fixed = playalike_trainers.export(run, project / "modèles" / "à moitié.onnx", mix).model
    assert playalike.inspect(fixed).fixed_mix == {RUSHER: 0.25, DREAMER: 0.75}


def test_discovered_styles_move_with_the_project_and_take_only_safe_names(project):
    found = playalike_trainers.discover(project / "prises é", project / "styles à voir")
    moved = shutil.move(project, project.with_name("Déplacé #2")) / "styles à voir"
    with pytest.raises(playalike.InputError, match="Windows reserves"):
        playalike_trainers.restyle(moved, rename={found.styles[0]: "Aux"})
    playalike.episodes(moved, relabel={found.styles[0]: apart(DREAMER)})
    episodes = playalike.read_recordings(moved)
    assert len(episodes) == 24
    assert {episode.persona for episode in episodes} == {DREAMER, *found.styles[1:]}
