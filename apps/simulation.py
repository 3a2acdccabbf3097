"""Run simulations with a progress bar, and the demo."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import anyio
from rich.progress import Progress

from penchant.apps.display import console, described, messages, scores_table, speak
from penchant.simulators import prefeval
from penchant.simulators.batch import run_people
from penchant.simulators.generator import generate_people
from penchant.simulators.pahf_files import read_people
from penchant.simulators.protocol import Episode, count_tasks, simulate
from penchant.simulators.scores import score
from penchant.simulators.settings import Agent, Benchmark, Settings

DEMO_USERS = 3
SCENES: dict[str, Callable[[Episode], bool]] = {
    "It knows nothing yet, so it asks": lambda e: e.phase == 1 and bool(e.question),
    "It gets one wrong, and is corrected": lambda e: e.phase == 1 and not e.correct,
    "Later it needs no question": lambda e: e.phase == 2 and e.correct and bool(e.choice),
    "A taste has changed": lambda e: e.phase == 3 and not e.correct and bool(e.choice),
    "It has followed the change": lambda e: e.phase == 4 and e.correct and bool(e.choice),
}


def run(settings: Settings, data: Path | None = None) -> list[Episode]:
    people = read_people(data, settings) if data else generate_people(settings)
    with progress(f"{settings.benchmark}, {settings.agent}", count_tasks(people, settings)) as step:
        return anyio.run(simulate, people, settings, step)


def run_prefeval(data: Path, users: int | None, seed: int, model: str | None) -> dict[str, Any]:
    holders = prefeval.read_holders(data)[:users]
    with progress("prefeval", sum(len(holder.asked) for holder in holders)) as step:
        play = partial(prefeval.play, seed=seed, step=step)
        return prefeval.score(anyio.run(run_people, holders, play, model))


@contextmanager
def progress(name: str, total: int) -> Iterator[Callable[[], None]]:
    with Progress(console=messages, transient=True) as bars:
        yield partial(bars.advance, bars.add_task(name, total=total))


def demo() -> None:
    settings = Settings(benchmark=Benchmark.SHOPPING, users=DEMO_USERS)
    console.print(f"Penchant meets {DEMO_USERS} simulated shoppers, and hears only what they say.")
    episodes = run(settings)
    names = list(dict.fromkeys(episode.person for episode in episodes))
    shown: Episode | None = None
    for number, (title, fits) in enumerate(SCENES.items()):
        # The first scenes are of different people; the change of taste is followed in one.
        fitting = [
            e for e in episodes if e.person == names[min(number, len(names) - 1)] and fits(e)
        ]
        if shown and shown.phase == 3:
            fitting = [e for e in fitting if e.task.options[0].kind == shown.task.options[0].kind]
        if fitting:
            console.rule(title, style="dim")
            _replay(shown := fitting[0])
    baseline = run(replace(settings, agent=Agent.NO_MEMORY))
    console.print()
    console.print(scores_table({"Penchant": score(episodes), "no memory": score(baseline)}))


def _replay(episode: Episode) -> None:
    speak(episode.person, episode.task.request, "green")
    speak("on offer", "\n".join(map(described, episode.task.options)), "white")
    if episode.question:
        speak("penchant", episode.question)
        speak(episode.person, episode.answer, "green")
    speak("penchant", f"{episode.choice or 'None of these'} ({episode.confidence:.0%} sure)")
    if episode.feedback:
        speak(episode.person, episode.feedback, "green")
