"""What the network sees beside a passage: the assistant's question, or the message's frame."""

import re

from penchant.language.readers.passages import SENTENCE_END

LONGEST = 130
"""In characters."""
LOOKED_AT = 2_000
LINK = re.compile(r"(?:https?://|www\.)\S+")
ASKED, FRAME = "Q: ", "Within: "


def paired(text: str, question: str = "", frame: str = "") -> tuple[str, str | None]:
    """The network's input. The passage always comes last."""
    if frame or question:
        return FRAME + frame if frame else ASKED + question, text
    return text, None


def question_in(asked: str) -> str:
    """The part of the assistant's message that a reply is most likely to answer.

    >>> question_in("Lovely! Any allergies? That helps me to choose.")
    'Any allergies?'
    """
    sentences = [*filter(None, SENTENCE_END.split(LINK.sub("", asked[-LOOKED_AT:]).strip()))]
    questions = [sentence for sentence in sentences if sentence.endswith("?")]
    words = " ".join(" ".join(questions or sentences[-2:]).split())
    if len(words) <= LONGEST:
        return words
    return _ends(words) if questions else words[-LONGEST:].partition(" ")[2]


def frame_of(message: str, start: int) -> str:
    """For a passage of a long message: how that begins and ends, and what introduces it."""
    introductions = re.findall(r"[^\n.!?]{1,60}:(?=\s*[\n\"\u201c])", message[LONGEST // 2 : start])
    return _ends(" ".join(message.split()), *introductions[-1:])


def _ends(text: str, *between: str) -> str:
    half = LONGEST // 2
    first, last = text[:half].rpartition(" ")[0], text[-half:].partition(" ")[2]
    return " ... ".join([first, *(part.strip() for part in between), last])
