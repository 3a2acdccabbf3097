"""PersonaLens's profiles, and the user agent that speaks for one."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from penchant import InvalidInputError
from penchant.simulators.files import data_file, load_json
from penchant.simulators.users.traveller import names
from penchant.simulators.users.voice import Voice

TERMINATE = "TERMINATE"
SCRIPTED_ROUNDS = 4
PLAY = f"""\
You play the person in "profile", who is talking to an assistant to get "task" done. Write their \
next message in "dialogue", briefly. Tell a preference only when asked, or when the assistant goes \
against it. When the goal is met, or cannot be, write {TERMINATE}."""


class Affinity(BaseModel):
    name: str
    is_categorical: bool
    has_multiple_values: bool
    possible_values: list[str | int | float] = []


class Domain(BaseModel):
    domain: str
    affinities: list[Affinity]


class Task(BaseModel):
    description: str = Field(alias="Task Description")
    intent: str = Field(alias="User Intent")
    goal: str = Field(alias="Task Goal")
    domains: list[str] = Field(alias="Relevant Domains", min_length=1)
    affinities: list[str] = Field(alias="Relevant Affinity Types")
    situations: dict[str, Any] = {}


class Profile(BaseModel):
    affinities: dict[str, dict[str, Any]]
    demographics: dict[str, Any]
    interactions: dict[str, str]
    single: list[Task] = []
    multi: list[Task] = []

    def truth(self, domain: str, affinity: str) -> list[str]:
        held = self.affinities.get(domain, {}).get(affinity, [])
        values = (one for one in (held if isinstance(held, list) else [held]) if one is not None)
        return [" ".join(str(one).split()) for one in values]


class Profiles:
    """`data` is PersonaLens's repository, or a folder with `profile/` and `schema.json`."""

    def __init__(self, data: Path | None) -> None:
        self._folders: list[Path] = []
        if data is None:
            self.domains = TypeAdapter(list[Domain]).validate_python(
                data_file("profiles.json")["schema"]
            )
            return
        schema = next(
            (p for p in (data / "schema.json", data / "res/schema.json") if p.exists()), None
        )
        found = [*data.glob("profile/*/profile.json"), *data.glob("data/profile/*/profile.json")]
        if schema is None or not found:
            raise InvalidInputError(f"{data} must hold schema.json and profile/*/profile.json.")
        self.domains = load_json(schema, list[Domain])
        self._folders = sorted((one.parent for one in found), key=lambda p: (len(p.name), p.name))

    def __len__(self) -> int:
        return len(self._folders or data_file("profiles.json")["profiles"])

    def __getitem__(self, number: int) -> Profile:
        if not self._folders:
            own = data_file("profiles.json")
            return Profile.model_validate(own["profiles"][number] | own["tasks"])
        folder = self._folders[number]
        tasks = {
            name: list(load_json(folder / file, dict[str, Task]).values())
            for name, file in (("single", "tasks.json"), ("multi", "tasks_md.json"))
            if (folder / file).exists()
        }
        return load_json(folder / "profile.json", Profile).model_copy(update=tasks)


def next_message(
    profile: Profile, task: Task, lines: Sequence[tuple[str, str]], voice: Voice
) -> str:
    """In the scripted form they state the task, answer what they are asked, and then leave."""
    tastes = {
        name: values
        for domain in task.domains
        for name in task.affinities
        if (values := profile.truth(domain, name))
    }
    facts = {"demographics": profile.demographics, "preferences": tastes, **task.situations}
    errand = {"description": task.description, "goal": task.goal}
    said = voice.play(PLAY, profile=facts, task=errand, dialogue=lines[-12:])
    # Nobody leaves before they have spoken, or the judge would mark an empty dialogue.
    if said and (lines or TERMINATE not in said):
        return said
    if not lines:
        return task.intent
    heard = lines[-1][1]
    if "?" not in heard or len(lines) >= 2 * SCRIPTED_ROUNDS:
        return TERMINATE
    plain = {name: re.sub(r"\b(Preferred|Preference|Favourite)\b", "", name) for name in tastes}
    asked = [name for name in tastes if any(names(heard, word) for word in plain[name].split())]
    return " ".join(f"I prefer {' or '.join(tastes[name])}." for name in asked) or "You decide."
