"""Shares the time between playing and learning, so that a slow game does not wait for PPO."""

import copy
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from playalike_trainers.imitation.collecting import Batch, Collector
from playalike_trainers.imitation.ppo import Ppo

SLOW_STEP = 0.004
"""In seconds. Beside a quicker game, two threads would only take turns at the interpreter."""

Lesson = tuple[Batch, dict[str, float]]


def lessons(
    collector: Collector, ppo: Ppo, batches: Iterable[Batch], overlap: bool
) -> Iterator[Lesson]:
    """The collector's `batches`, each with PPO's notes. While the caller has one, PPO rests.

    With `overlap`, a slow game plays the next batch while the last is learnt, one update behind.
    """

    def learn(batch: Batch) -> Lesson:
        return batch, ppo.update(batch)

    learning: Future[Lesson] | None = None
    with ThreadPoolExecutor(1) as learner:
        for batch in batches:
            if learning is None and not (overlap and collector.step_seconds >= SLOW_STEP):
                yield learn(batch)
                continue
            if learning is not None:
                yield learning.result()
            collector.play_with(copy.deepcopy(ppo.policy))
            learning = learner.submit(learn, batch)
    collector.play_with(ppo.policy)
    if learning is not None:
        yield learning.result()
