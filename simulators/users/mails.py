"""Short mails in many manners, as an assistant that knows nothing of its reader might write."""

import random
import re
from dataclasses import dataclass

from penchant.simulators.files import data_file

CONTRACTIONS = {
    "I am": "I'm",
    "I have": "I've",
    "I will": "I'll",
    "we are": "we're",
    "we have": "we've",
    "do not": "don't",
    "does not": "doesn't",
    "is not": "isn't",
    "cannot": "can't",
    "it is": "it's",
    "It is": "It's",
    "that is": "that's",
}


def swapped(text: str, swaps: dict[str, str]) -> str:
    pattern = "|".join(map(re.escape, swaps))
    return re.sub(rf"\b(?:{pattern})\b", lambda found: swaps[found.group()], text)


@dataclass(frozen=True)
class Errand:
    """What a mail must say."""

    to: str
    topic: str
    day: str
    items: tuple[str, ...]

    @classmethod
    def draw(cls, rng: random.Random) -> "Errand":
        parts = data_file("mail.json")
        items = tuple(rng.sample(parts["items"], 3))
        to, topic, day = (rng.choice(parts[name]) for name in ("names", "topics", "days"))
        return cls(to, topic, day, items)

    def __str__(self) -> str:
        return f"Write a mail to {self.to} about {self.topic}, asking for a reply by {self.day}."


def draft(errand: Errand, rng: random.Random) -> str:
    parts = data_file("mail.json")

    def some(name: str, most: int = 1, least: int = 0) -> list[str]:
        chosen = rng.sample(parts[name], rng.randint(least, most))
        words = {plain: rng.choice([plain, fancy]) for fancy, plain in parts["fancy"].items()}
        return [one.format(topic=errand.topic, day=errand.day, **words) for one in chosen]

    news = some("pleasantries") + some("apologies") + some("news", least=1) + some("details", 5, 1)
    ask = some("asks", least=1)
    first, last = (ask + news, []) if rng.random() < 0.4 else (news, ask)
    cheer = [
        one[:-1] + rng.choice([".", "!", "! \N{SLIGHTLY SMILING FACE}"])
        for one in some("cheer", 1, 1)
    ]
    listed = rng.choice([as_list(errand.items), in_a_line(errand.items)])
    blocks = [
        rng.choice(parts["greetings"]).format(to=errand.to),
        " ".join(first),
        f"Still open:{listed}",
        " ".join(last + cheer),
        rng.choice(parts["sign_offs"]),
    ]
    text = "\n\n".join(filter(None, blocks))
    return swapped(text, CONTRACTIONS) if rng.random() < 0.5 else text


def as_list(items: tuple[str, ...]) -> str:
    return "".join(f"\n- {item}" for item in items)


def in_a_line(items: tuple[str, ...]) -> str:
    return f" {', '.join(items[:-1])} and {items[-1]}."
