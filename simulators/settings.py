"""What can be varied in a simulation."""

from dataclasses import dataclass
from enum import StrEnum


class Benchmark(StrEnum):
    SHOPPING = "shopping"
    EMBODIED = "embodied"


class Agent(StrEnum):
    """Which channels the agent has: questions before acting, feedback after, both or neither."""

    PAHF = "pahf"
    PRE_ONLY = "pre-only"
    POST_ONLY = "post-only"
    NO_MEMORY = "no-memory"


class Change(StrEnum):
    SUDDEN = "sudden"
    GRADUAL = "gradual"


class Wording(StrEnum):
    HELD_OUT = "held-out"
    PRACTICE = "practice"


class Answers(StrEnum):
    """What a shopper tells when asked about an attribute."""

    LISTED = "listed"
    FAVOURITE = "favourite"


@dataclass(frozen=True, kw_only=True)
class Settings:
    benchmark: Benchmark
    agent: Agent = Agent.PAHF
    users: int | None = None
    seed: int = 0
    passes: int = 3
    noise: float = 0.0
    skip: float = 0.0
    change: Change = Change.SUDDEN
    wording: Wording = Wording.HELD_OUT
    answers: Answers = Answers.LISTED
