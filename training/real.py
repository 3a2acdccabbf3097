"""Real people's messages as examples, by the model-made labels that point at them."""

from collections.abc import Iterator
from pathlib import Path

from penchant.language.readers.context import question_in
from penchant.simulators.users.chats import Message, Session, Split, read_dialogues, read_laps
from training.examples import Example

LABELS = Path(__file__).parent / "labels"


def read_sessions(data: Path) -> dict[str, list[Session]]:
    return {
        "laps": list(read_laps(data / "laps")),
        "ccpe": list(read_dialogues(data / "dialogues" / "CCPE.txt")),
        "multiwoz": list(read_dialogues(data / "dialogues" / "MWOZ.txt")),
    }


def read_labels(source: str) -> dict[str, list[str]]:
    lines = (LABELS / f"{source}.txt").read_text(encoding="utf-8").splitlines()
    return {key: marks for key, *marks in map(str.split, lines)}


def read_examples(data: Path, split: Split) -> Iterator[tuple[str, Example]]:
    """Each message of the people in `split`, after the name of its source."""
    for source, sessions in read_sessions(data).items():
        labels = read_labels(source)
        messages = (m for session in sessions if session.split == split for m in session.messages)
        for message in dict.fromkeys(messages):
            yield source, example_of(message, labels.get(message.key, []))


def example_of(message: Message, marks: list[str]) -> Example:
    example = Example(message.text, set(), asked=question_in(message.asked), real=True)
    for mark in marks:
        if mark == "change":
            example.flags.add(mark)
            continue
        tag, start, end = mark.removeprefix("^").split(":")
        if not mark.startswith("^"):
            example.spans.append((int(start), int(end), tag))
        elif (at := example.asked.rfind(message.asked[int(start) : int(end)])) >= 0:
            example.asked_spans.append((at, at + int(end) - int(start), tag))
    return example
