"""Where a run begins: from nothing, from its own checkpoint, or from another run's model."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from playalike.errors import InputError
from playalike.games.matching import require_match
from playalike.games.spec import GameSpec
from playalike.recordings.consistency import newest
from playalike.recordings.episode import Episode
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.networks.blueprint import Blending, BlendingKind, Blueprint, Network
from playalike_trainers.networks.inputs import ramps_for
from playalike_trainers.training.checkpoint import Checkpoint
from playalike_trainers.training.folder import RunFolder
from playalike_trainers.training.inputs import Inputs, choose_inputs, inherit_inputs, require_known
from playalike_trainers.training.material import Material
from playalike_trainers.training.methods import STYLE_REWARDS
from playalike_trainers.training.state import RunState

POLICY_PARTS = ("policy/", "best/")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Origin:
    """`earlier` is the checkpoint in `folder`: the run's own if it `resumes`."""

    seed: int
    folder: RunFolder | None = None
    earlier: Checkpoint | None = None
    resumes: bool = False

    @classmethod
    def find(
        cls, folder: RunFolder, resume: bool, start_from: str | Path | None, seed: int
    ) -> Self:
        if resume and folder.checkpoint.exists():
            own = Checkpoint.read(folder.path)
            return cls(own.state.seed, folder, own, resumes=True)
        if start_from is not None:
            path = Path(start_from).expanduser()
            return cls(seed, RunFolder(path), Checkpoint.read(path))
        return cls(seed)

    @property
    def steps(self) -> int:
        return self.earlier.state.steps if self.earlier else 0

    def method(self, has_game: bool) -> str | None:
        """The earlier run's method, unless it had no game and now there is one."""
        if self.earlier is None or (has_game and self.earlier.state.method not in STYLE_REWARDS):
            return None
        return self.earlier.state.method

    def inputs(
        self, play: Sequence[Episode], game: GameSpec | None, source: str, without: Collection[str]
    ) -> Inputs:
        """The agent is that of the game `source`, else the earlier run's or the newest take's."""
        known, agent = {episode.spec for episode in play}, game
        if self.earlier is None or self.folder is None:
            if agent is None:
                agent, source = _newest_agent(play)
            require_known(without, [agent, *known], game is not None)
            return choose_inputs(agent, source, without)
        metadata, run = self.earlier.state.metadata, f"the run in {self.folder.path}"
        before = replace(metadata.spec, sensors=metadata.sensors)
        require_known(without, [agent or before, before, *known], game is not None)
        return inherit_inputs(agent or before, source if game else run, without, metadata, run)

    def checkpoint(
        self, material: Material, source: str, method: str, recipe: Recipe, network: Network
    ) -> Checkpoint:
        """What the run starts with. `source` names the recordings in an error."""
        if self.earlier is None or self.folder is None:
            blueprint = _blueprint(material, recipe, network)
            state = RunState(
                seed=self.seed,
                method=method,
                recipe=recipe,
                metadata=material.metadata(),
                blueprint=blueprint,
                best_blueprint=blueprint,
            )
            return Checkpoint(state, {})
        checkpoint = self.earlier if self.resumes else self._carried(self.earlier, recipe)
        state = checkpoint.state
        _take_in(state, material, source, f"the run in {self.folder.path}")
        if state.method != method:
            # Another method has another critic, and no use for this one's discriminators.
            kept = {
                n: value for n, value in checkpoint.tensors.items() if n.startswith(POLICY_PARTS)
            }
            state.method, checkpoint.tensors = method, kept
        return checkpoint

    def _carried(self, earlier: Checkpoint, recipe: Recipe) -> Checkpoint:
        blueprint = earlier.state.best_blueprint
        state = RunState(
            seed=self.seed,
            method=earlier.state.method,
            recipe=recipe.model_copy(update={"persona_heads": blueprint.persona_heads}),
            metadata=earlier.state.metadata,
            blueprint=blueprint,
            best_blueprint=blueprint,
            cloned=earlier.state.cloned,
            won_before=earlier.state.has_won,
        )
        checkpoint = Checkpoint(state, {})
        checkpoint.put("policy", earlier.get("best"))
        return checkpoint


def _newest_agent(play: Sequence[Episode]) -> tuple[GameSpec, str]:
    latest = newest(play)
    if any(episode.spec.own_sensors != latest.spec.own_sensors for episode in play):
        logger.info(
            "The takes differ in their sensors. With no --game, the model is made for the agent "
            "of the newest, %s.",
            latest.file,
        )
    return latest.spec, f"the newest take, {latest.file}"


def _blueprint(material: Material, recipe: Recipe, network: Network) -> Blueprint:
    spec = material.spec
    has_vectors = any(sensor.is_plain_vector for sensor in spec.own_sensors)
    kind: BlendingKind = "between" if spec.actions.continuous else "turns"
    if not material.has_actions:
        # Footage shows routes, and half of one route is no route.
        kind = "hold"
    return Blueprint(
        sensors=spec.own_sensors,
        actions=spec.actions,
        personas=material.personas,
        network=network,
        hidden=256 if network == "paper" else 128,
        ramps=ramps_for(spec.own_sensors) if recipe.cloning and network == "fast" else 0,
        persona_heads=recipe.persona_heads,
        recalls_actions=recipe.persona_heads,
        recalls_frames=recipe.persona_heads and recipe.cloning and has_vectors,
        blending=Blending(kind=kind, decisions_per_round=material.decisions_per_round),
    )


def _take_in(state: RunState, material: Material, source: str, run: str) -> None:
    """Going on may bring more recordings, but of the same agent and the same personas."""
    remedy = "Give the recordings and the game of that run, or train afresh."
    require_match(material.spec, source, state.metadata.spec, run, remedy)
    if material.personas != state.metadata.personas:
        raise InputError(
            f"{source} has the personas {', '.join(material.personas)}, and {run} has "
            f"{', '.join(state.metadata.personas)}. {remedy}"
        )
    known, fresh = state.metadata.learnt_from, material.metadata()
    added = tuple(sorted(set(fresh.learnt_from) - set(known)))
    # New recordings are learnt by cloning, so that stage is due again.
    state.cloned &= not added
    state.metadata = fresh.model_copy(update={"learnt_from": known + added})
