import subprocess

from playalike.playtesting.command import playtest
from tests.sdk.games.unity.stand_in import free_port, served_build
from tests.sdk.games.unity.test_serving import STOCK_SETTINGS


def test_a_model_from_the_stock_trainer_plays_a_build_with_no_probe(stock_mlagents, tmp_path):
    build = served_build(tmp_path / "game.x86_64", "gym:CartPole-v1", "--agents", 4, "--no-bridge")
    (tmp_path / "settings.yaml").write_text(STOCK_SETTINGS)
    learn = [stock_mlagents / "bin/mlagents-learn", "settings.yaml", "--env", build]
    subprocess.run([*learn, "--base-port", str(free_port())], cwd=tmp_path, check=True)
    model = tmp_path / "results/ppo/CartPole-v1.onnx"
    results = playtest(model, game=build, out=tmp_path / "out", episodes=20)
    assert results.verdict == "passed"
    assert [(mix.mix, mix.episodes) for mix in results.mixes] == [("model", 20)]
    assert results.mixes[0].median_seconds > 0.5
