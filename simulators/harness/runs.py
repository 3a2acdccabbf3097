"""A run's folder: its settings, its transcripts as they finish, and in the end its scores."""

import json
import logging
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TextIO

from anyio.from_thread import start_blocking_portal
from filelock import FileLock, Timeout
from pydantic import BaseModel, TypeAdapter

from penchant import InvalidInputError
from penchant.simulators.files import load_json, parsed
from penchant.simulators.harness.cluster import play_on_cluster
from penchant.simulators.harness.episodes import Episode
from penchant.simulators.harness.jobs import Job, Usage, play
from penchant.simulators.harness.scores import scores_of, with_usage

FILES = SETTINGS, TRANSCRIPTS, FINISHED, SCORES = (
    "settings.json",
    "transcripts.jsonl",
    "finished.jsonl",
    "scores.json",
)
LOCK = ".lock"

log = logging.getLogger("penchant")

Progress = Callable[[int, int], None]
"""It is called with how many people have finished, and how many there are."""


class Line(Episode):
    number: int
    """The person's place in the benchmark."""


class Finished(BaseModel):
    number: int
    usage: Usage


def is_run(folder: Path) -> bool:
    return _holds(folder / SETTINGS, "benchmark", "agent")


def is_scores(file: Path) -> bool:
    return _holds(file, "settings", "episodes")


def _holds(file: Path, *keys: str) -> bool:
    with suppress(InvalidInputError, OSError):
        return load_json(file, dict[str, Any]).keys() >= {*keys}
    return False


class Run:
    """Only the episodes of people who finished count: the rest are played again."""

    def __init__(self, folder: Path) -> None:
        if not is_run(folder):
            raise InvalidInputError(f"{folder} is not a run. Make one with simulate --out.")
        self.folder, self.settings = folder, load_json(folder / SETTINGS, dict[str, Any])
        finished: list[Finished] = list(self._rows(FINISHED, Finished))
        self.done = {one.number for one in finished}
        self.usage = sum((Counter(one.usage) for one in finished), Counter[str]())

    def episodes(self) -> Iterator[Line]:
        return (line for line in self._rows(TRANSCRIPTS, Line) if line.number in self.done)

    def tidy(self) -> None:
        """Drop what an interruption left half written, and the people with a failed episode."""
        self.done -= {line.number for line in self.episodes() if line.error}
        kept: dict[str, Iterator[BaseModel]] = {
            TRANSCRIPTS: self.episodes(),
            FINISHED: (one for one in self._rows(FINISHED, Finished) if one.number in self.done),
        }
        for name, rows in kept.items():
            with (self.folder / f"{name}.new").open("w", encoding="utf-8") as file:
                file.writelines(row.model_dump_json(exclude_defaults=True) + "\n" for row in rows)
            Path(file.name).replace(self.folder / name)

    def _rows(self, name: str, shape: Any) -> Iterator[Any]:
        if not (path := self.folder / name).exists():
            return
        adapter = TypeAdapter(shape)
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.endswith(b"\n") and line.strip():
                    yield parsed(line, adapter, f"{path}, line {number}")


class Recorder:
    def __init__(self, transcripts: TextIO, finished: TextIO, on_person: Callable[[], None]):
        self._transcripts, self._finished, self._on_person = transcripts, finished, on_person

    def add(self, number: int, episode: Episode) -> None:
        line = Line.model_construct(number=number, **dict(episode))
        print(line.model_dump_json(exclude_defaults=True), file=self._transcripts, flush=True)

    def finish(self, number: int, usage: Usage) -> None:
        line = Finished(number=number, usage=usage).model_dump_json()
        print(line, file=self._finished, flush=True)
        self._on_person()


def simulate(
    job: Job, out: Path | None = None, progress: Progress = lambda *_: None
) -> dict[str, Any]:
    """Run `job`, or what is left of it in `out`, and return its scores."""
    if job.benchmark.only_penchant and job.cast.agent not in ("penchant", "pahf"):
        raise InvalidInputError(f"{job.benchmark.name} runs only Penchant. Leave out --agent.")
    count = job.benchmark.count()
    with ExitStack() as held:
        folder = out or Path(held.enter_context(tempfile.TemporaryDirectory(prefix="penchant-")))
        if not folder.exists():
            held.callback(_drop_if_unused, folder)
        run = _opened(job, folder, held)
        if left := [number for number in range(count) if number not in run.done]:
            (folder / SCORES).unlink(missing_ok=True)
            _play(job, folder, left, count, progress)
        else:
            log.warning("Nothing was run: %s holds this run, finished. Give a new folder.", folder)
        run = Run(folder)
        scores = scores_of(job.benchmark, ((line.number, line) for line in run.episodes()))
        scores = with_usage(scores, run.usage, sees_calls=":" not in job.cast.agent)
        scores = {"settings": run.settings, **scores}
        (folder / SCORES).write_text(json.dumps(scores, indent=2) + "\n")
        return scores


def _play(job: Job, folder: Path, left: list[int], count: int, progress: Progress) -> None:
    finished = iter(range(count - len(left), count + 1))
    progress(next(finished), count)
    with (
        (folder / TRANSCRIPTS).open("a", encoding="utf-8") as transcripts,
        (folder / FINISHED).open("a", encoding="utf-8") as people,
    ):
        sink = Recorder(transcripts, people, lambda: progress(next(finished), count))
        if job.pace.scheduler:
            play_on_cluster(job, left, sink)
        else:
            _blocking(play, job, left, sink)


def _drop_if_unused(folder: Path) -> None:
    """A run that could not start, as with a mistyped agent, leaves no folder."""
    if (transcripts := folder / TRANSCRIPTS).exists() and not transcripts.stat().st_size:
        for name in (*FILES, LOCK):
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()


def _blocking(work: Any, *arguments: object) -> None:
    """On a loop of its own, so that it works in a notebook too."""
    with start_blocking_portal() as portal:
        portal.call(work, *arguments)


def _opened(job: Job, folder: Path, held: ExitStack) -> Run:
    settings = {"benchmark": job.benchmark.name or type(job.benchmark).__name__}
    settings |= job.benchmark.model_dump(mode="json") | job.cast.model_dump()
    # A model's address may hold a password.
    settings = json.loads(re.sub(r"(?<=://)[^/@\"]*@", "", json.dumps(settings)))
    if not is_run(folder) and (taken := [name for name in FILES if (folder / name).exists()]):
        raise InvalidInputError(f"{folder / taken[0]} is not a run's. Give another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held.enter_context(FileLock(folder / LOCK, timeout=0))
    except Timeout as error:
        raise InvalidInputError(f"Another run is writing to {folder}.") from error
    if not (folder / SETTINGS).exists():
        (folder / SETTINGS).write_text(json.dumps(settings, indent=2) + "\n")
    run = Run(folder)
    if differing := [name for name in settings if run.settings.get(name) != settings[name]]:
        if run.done:
            raise InvalidInputError(
                f"{folder} holds a run with another {differing[0]}. Give this one a new folder."
            )
        (folder / SETTINGS).write_text(json.dumps(settings, indent=2) + "\n")
    run.tidy()
    return run
