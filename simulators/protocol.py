"""PAHF's four phases: learn, test, change and learn again, test again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from penchant import Option, Penchant
from penchant.simulators.batch import run_people
from penchant.simulators.people import Person, Task
from penchant.simulators.settings import Agent, Settings


@dataclass(frozen=True, kw_only=True)
class Episode:
    person: str
    phase: int
    lap: int
    task: Task
    question: str | None = None
    answer: str | None = None
    choice: Option | None = None
    confidence: float | None = None
    feedback: str | None = None
    correct: bool = False


def count_tasks(people: Sequence[Person], settings: Settings) -> int:
    return sum(
        len(tasks) * _laps(n, settings) for p in people for n, tasks in enumerate(p.phases, 1)
    )


async def simulate(
    people: Sequence[Person], settings: Settings, on_task: Callable[[], None] = lambda: None
) -> list[Episode]:
    """Run every person against a real agent in a scratch home. Each keeps their own order."""

    async def live(agent: Penchant, person: Person) -> list[Episode]:
        episodes = []
        for phase, tasks in enumerate(person.phases, 1):
            laps = _laps(phase, settings)
            for step, task in enumerate([*tasks] * laps):
                person.progress = {3: step / (laps * len(tasks)), 4: 1.0}.get(phase, -1.0)
                episodes.append(await _play(agent, person, task, phase, step // len(tasks) + 1))
                on_task()
        return episodes

    return await run_people(people, live)


def _laps(phase: int, settings: Settings) -> int:
    return settings.passes if phase % 2 else 1


async def _play(agent: Penchant, person: Person, task: Task, phase: int, lap: int) -> Episode:
    if not task.options:
        return Episode(person=person.name, phase=phase, lap=lap, task=task)
    channels = person.settings.agent if phase % 2 else Agent.NO_MEMORY
    turn = await agent.arequest(
        person.name,
        task.request,
        options=task.options,
        allow_none=task.allow_none,
        max_questions=int(channels in (Agent.PAHF, Agent.PRE_ONLY)),
    )
    question, answer, feedback = turn.question, None, None
    if question:
        answer = person.answer(task, question)
        turn = await agent.aanswer(person.name, turn.id, answer)
    if channels in (Agent.PAHF, Agent.POST_ONLY) and (feedback := person.react(task, turn.choice)):
        await agent.afeedback(person.name, turn.id, feedback)
    return Episode(
        person=person.name,
        phase=phase,
        lap=lap,
        task=task,
        question=question.text if question else None,
        answer=answer,
        choice=turn.choice,
        confidence=turn.confidence,
        feedback=feedback,
        correct=(turn.choice.id if turn.choice else None) in person.right(task),
    )
