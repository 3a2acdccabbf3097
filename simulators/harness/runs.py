"""A run's folder: its settings, its transcripts as they finish, and in the end its scores."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO

from anyio.from_thread import start_blocking_portal
from filelock import FileLock, Timeout
from pydantic import BaseModel, TypeAdapter

from penchant import InvalidInputError
from penchant.simulators.files import load_json, parsed
from penchant.simulators.harness.cluster import play_on_cluster
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.harness.jobs import Job, Usage, play

SETTINGS, TRANSCRIPTS, FINISHED, SCORES = (
    "settings.json",
    "transcripts.jsonl",
    "finished.jsonl",
    "scores.json",
)


class Line(Episode):
    number: int
    """The person's place in the benchmark."""


class Finished(BaseModel):
    number: int
    usage: Usage


class Run:
    """Only the episodes of people who finished count: the rest are played again."""

    def __init__(self, folder: Path) -> None:
        if not (folder / SETTINGS).is_file():
            raise InvalidInputError(f"{folder} is not a run. Make one with simulate --out.")
        self.folder, self.settings = folder, load_json(folder / SETTINGS, dict[str, Any])
        finished: list[Finished] = list(self._rows(FINISHED, Finished))
        self.done = {one.number for one in finished}
        self.usage = sum((Counter(one.usage) for one in finished), Counter[str]())

    def episodes(self) -> Iterator[Line]:
        return (line for line in self._rows(TRANSCRIPTS, Line) if line.number in self.done)

    def tally(self) -> Tally:
        tally = Tally()
        for episode in self.episodes():
            tally.add(episode)
        return tally

    def tidy(self) -> None:
        """Drop what an interruption left half written."""
        kept: dict[str, Iterator[BaseModel]] = {
            TRANSCRIPTS: self.episodes(),
            FINISHED: self._rows(FINISHED, Finished),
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
    job: Job, out: Path | None = None, progress: Callable[[int, int], None] = lambda *_: None
) -> dict[str, Any]:
    """Run `job`, or what is left of it in `out`, and return its scores."""
    count = job.benchmark.count()
    with ExitStack() as held:
        folder = out or Path(held.enter_context(tempfile.TemporaryDirectory(prefix="penchant-")))
        run = _opened(job, folder, held)
        left = [number for number in range(count) if number not in run.done]
        finished = iter(range(count - len(left), count + 1))
        progress(next(finished), count)
        files = ((folder / name).open("a", encoding="utf-8") for name in (TRANSCRIPTS, FINISHED))
        transcripts, people = map(held.enter_context, files)
        sink = Recorder(transcripts, people, lambda: progress(next(finished), count))
        if left and job.pace.scheduler:
            play_on_cluster(job, left, sink)
        elif left:
            _blocking(play, job, left, sink)
        run = Run(folder)
        tally = run.tally()
        scores = {"settings": run.settings, **job.benchmark.score(tally), "usage": dict(run.usage)}
        scores |= {
            "episodes": tally.episodes,
            "failed": tally.failed,
            "errors": sorted(tally.errors),
        }
        (folder / SCORES).write_text(json.dumps(scores, indent=2) + "\n")
        return scores


def _blocking(work: Any, *arguments: object) -> None:
    """On a loop of its own, so that it works in a notebook too."""
    with start_blocking_portal() as portal:
        portal.call(work, *arguments)


def _opened(job: Job, folder: Path, held: ExitStack) -> Run:
    settings = {"benchmark": job.benchmark.name or type(job.benchmark).__name__}
    settings |= job.benchmark.model_dump(mode="json") | job.cast.model_dump()
    # A model's address may hold a password.
    settings = json.loads(re.sub(r"(?<=://)[^/@\"]*@", "", json.dumps(settings)))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held.enter_context(FileLock(folder / ".lock", timeout=0))
    except Timeout as error:
        raise InvalidInputError(f"Another run is writing to {folder}.") from error
    if not any((folder / name).exists() for name in (TRANSCRIPTS, SETTINGS)):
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


def flattened(scores: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Each figure in the scores, under the names that lead to it."""
    if isinstance(scores, dict | list):
        for name, inner in scores.items() if isinstance(scores, dict) else enumerate(scores, 1):
            if name not in ("settings", "errors"):
                yield from flattened(inner, f"{path} {str(name).replace('_', ' ')}".strip())
    elif scores is not None:
        yield path, scores
