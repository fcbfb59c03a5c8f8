"""Turns a .demo file and the JSON beside it into episodes."""

from dataclasses import replace

import numpy as np

from playalike.errors import InputError
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, GameSpec
from playalike.recordings.demo.framing import Frames, find_frames
from playalike.recordings.demo.images import report_still_cameras, settle_orders
from playalike.recordings.demo.pairing import Span, find_spans
from playalike.recordings.demo.screening import screen
from playalike.recordings.demo.table import Table
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import Rows
from playalike.recordings.limits import require_short_enough
from playalike.recordings.notes import Notes, notes_path, read_notes
from playalike.recordings.source import Source
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import MAX_ACTIONS, behaviour_name, read_action_spec
from playalike.wire.agents import AgentDecoder
from playalike.wire.batches import WireError, batch, parse


def read_demo(source: Source) -> list[Episode]:
    frames = find_frames(source.path)
    notes = read_notes(source.path)
    if not len(frames):
        raise _no_steps(source, _describe_loss(frames, 0))
    try:
        decoder, actions = _read_first_record(source, frames, notes)
    except WireError as error:
        raise _no_steps(source, _describe_loss(frames, 0, str(error))) from error
    settle_orders(source, frames, decoder)
    table = Table(frames, decoder, actions)
    loss = _describe_loss(frames, len(table.rows), table.damage())
    spans = dict(enumerate(find_spans(frames, table.rows))) if len(table.rows) else {}
    spans = {index: span for index, span in spans.items() if span.rewards.start < span.rewards.stop}
    if not spans:
        raise _no_steps(source, loss)
    for index, span in spans.items():
        require_short_enough(source.path, index, span.rewards.stop - span.rewards.start)
    if loss:
        source.report("cut", f"{source.path} {loss}. Every whole step before that is kept.")
    for index in notes.discarded:
        spans.pop(index, None)
    if not spans:
        source.report("discarded", f"{notes_path(source.path)} discards every episode of its take.")
        return []
    if notes.timing is None and (notes.time_step or notes.decision_period):
        source.report(
            "timing",
            f"{notes_path(source.path)} gives only one of time_step and decision_period, so a "
            "changed timing would go unnoticed. Give both.",
        )
    report_still_cameras(source, frames, len(table.rows), table.sensors)
    actions = _name_actions(source, _size_branches(source, actions, table), notes)
    name = behaviour_name(frames.behaviour.name)
    spec = GameSpec(name, table.sensors, actions, notes.timing, notes.scene)
    episodes = [_episode(source, spec, table, span, notes, i) for i, span in spans.items()]
    return screen(source, table, episodes, list(spans.values()))


def _read_first_record(
    source: Source, frames: Frames, notes: Notes
) -> tuple[AgentDecoder, ActionSpec]:
    """A branch whose size nothing states gets the size 0.

    The header leaves out the actions of ActuatorComponents, which only the records show.
    """
    (record,) = frames.read(range(1))
    decoder = AgentDecoder(record.agent, notes.ml_agents)
    decoder.decode(batch([record.agent]))
    spec, action = read_action_spec(frames.behaviour), parse(pb.AgentAction, record.action)
    if action.continuous or action.discrete:
        known = len(action.discrete) == len(spec.branches)
        branches = spec.branches if known else (0,) * len(action.discrete)
        spec = ActionSpec(len(action.continuous) // 4, branches)
    if not notes.branches:
        return decoder, spec
    if len(notes.branches) != len(spec.branches) or sum(notes.branches) > MAX_ACTIONS:
        raise InputError(
            f"{notes_path(source.path)} gives the branches {notes.branches}, which do not fit the "
            f"{len(spec.branches)} discrete actions of {source.path.name}. Mend or remove that key."
        )
    return decoder, replace(spec, branches=tuple(notes.branches))


def _size_branches(source: Source, actions: ActionSpec, table: Table) -> ActionSpec:
    if all(actions.branches):
        return actions
    most = MAX_ACTIONS // len(actions.branches)
    sizes = (np.clip(table.rows["discrete"].max(axis=0), 1, max(most - 1, 1)) + 1).tolist()
    source.report(
        "unknown_branches",
        f"{source.path} does not state the sizes of its discrete branches, as happens with an "
        f"ActuatorComponent. The actions used suggest {sizes}. Write the true sizes, as "
        f'{{"format": 1, "branches": {sizes}}}, into {notes_path(source.path).name} beside it.',
    )
    return replace(actions, branches=tuple(sizes))


def _name_actions(source: Source, actions: ActionSpec, notes: Notes) -> ActionSpec:
    if len(notes.action_names) in (0, len(actions.labels)):
        return replace(actions, names=tuple(notes.action_names))
    source.report(
        "action_names",
        f"{notes_path(source.path)} has {len(notes.action_names)} action names, which are ignored. "
        f"Give {len(actions.labels)}: one for each axis, then for each choice of each branch.",
    )
    return actions


def _episode(
    source: Source, spec: GameSpec, table: Table, span: Span, notes: Notes, index: int
) -> Episode:
    chosen, forbidden = table.rows[span.actions], table.rows["forbidden"][span.decisions]
    return Episode(
        spec,
        Rows(table, span.observations),
        Actions(chosen["continuous"].copy(), chosen["discrete"].copy()),
        table.rows["reward"][span.rewards].copy(),
        span.ending,
        allowed=~forbidden if forbidden.any() else None,
        file=source.path,
        index=index,
        outcome=notes.outcomes.get(index),
        seed=notes.seeds.get(index),
    )


def _describe_loss(frames: Frames, count: int, damage: str | None = None) -> str | None:
    """How the file falls short, given that its first `count` records are sound."""
    place, promised = int(frames.edges[count]), frames.header.steps
    unread = int(frames.edges[-1]) - place + frames.stray_bytes
    lost = f"the last {unread:,} bytes are lost"
    if promised > count:
        lost = f"{promised - count:,} of its {promised:,} records are lost"
    if damage:
        return f"is damaged at byte {place:,} ({damage}): {lost}"
    if unread or promised > count:
        return f"is cut short or damaged at byte {place:,}: {lost}"
    if not promised and not frames.closed:
        return f"was cut short at byte {place:,}, before it was closed: its last steps may be lost"
    return None


def _no_steps(source: Source, loss: str | None) -> InputError:
    if loss:
        return InputError(f"{source.path} {loss}. No whole step is left. Copy or record it again.")
    return InputError(
        f"{source.path} is empty: it holds no steps. The recorder ran, but the agent made no "
        "decision. Check that it has a Decision Requester, and record again."
    )
