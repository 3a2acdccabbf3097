"""The same job on Dask distributed, a few people to a task."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice
from typing import Any

import anyio

from penchant import InvalidInputError
from penchant.simulators.harness.episodes import Episode
from penchant.simulators.harness.jobs import Job, Sink, Usage, play


class Parcel:
    """What a worker sends back."""

    def __init__(self) -> None:
        self.episodes: list[tuple[int, Episode]] = []
        self.finished: list[tuple[int, Usage]] = []

    def add(self, number: int, episode: Episode) -> None:
        self.episodes.append((number, episode))

    def finish(self, number: int, usage: Usage) -> None:
        self.finished.append((number, usage))


def _work(job: Job, numbers: Sequence[int]) -> Parcel:
    anyio.run(play, job, numbers, parcel := Parcel())
    return parcel


def play_on_cluster(job: Job, numbers: Sequence[int], sink: Sink) -> None:
    try:
        import distributed
    except ImportError as error:
        raise InvalidInputError("--scheduler needs the extra: pip install '.[dask]'.") from error
    dask: Any = distributed
    with ExitStack() as running:
        if (where := job.pace.scheduler) == "local":
            # With no host, Dask looks for a public address.
            local = {"host": "127.0.0.1", "threads_per_worker": 1, "dashboard_address": None}
            where = running.enter_context(dask.LocalCluster(**local, memory_limit=None))
        client = running.enter_context(dask.Client(where, timeout=30))
        client.wait_for_workers(1, timeout=120)
        places = sum(client.nthreads().values())
        size = min(job.pace.concurrency, math.ceil(len(numbers) / places))
        share = job.pace.model_copy(update={"rate": job.pace.rate and job.pace.rate / places})
        part = job.model_copy(update={"pace": share})
        tasks = (
            client.submit(_work, part, numbers[at : at + size], pure=False)
            for at in range(0, len(numbers), size)
        )
        in_hand = dask.as_completed(list(islice(tasks, places)))
        for task in in_hand:
            parcel = task.result()
            in_hand.update(list(islice(tasks, 1)))
            for episode in parcel.episodes:
                sink.add(*episode)
            for person in parcel.finished:
                sink.finish(*person)
