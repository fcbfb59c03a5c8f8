"""The stealth game for an agent that has a camera and no other sensor."""

from dataclasses import replace

from playalike.arrays import Floats, Ints
from playalike.games.python_game import Launch
from playalike.games.spec import Sensor
from playalike_examples.batched_game import SCREEN_SIZE
from playalike_examples.stealth.game import StealthGame

ADDRESS = "python:benchmarks.camera_stealth:CameraStealth"


class CameraStealth(StealthGame):
    def __init__(self, launch: Launch) -> None:
        super().__init__(replace(launch, screen=False))
        camera = Sensor("Camera", (3, SCREEN_SIZE, SCREEN_SIZE), compressed=True)
        bridge = (sensor for sensor in self.spec.sensors if sensor.is_bridge)
        self.spec = replace(self.spec, sensors=(camera, *bridge))

    def sense(self, agents: Ints) -> list[Floats]:
        return [self.screens(agents)]
