"""Unit tests get scripted readings and word-count embeddings, so no model decides their result."""

import re
from pathlib import Path

import pytest

from penchant import Stance
from penchant.domain.evidence import Claim
from penchant.language.readers.base import Reading
from penchant.language.readers.passages import number_in
from penchant.testing import ScriptedReader, offline_agent

MARK = re.compile(r"\[(.+?)\]\((\w+)\)")
TAGS = {
    "want": {"stance": Stance.FAVOURITE, "lasting": False},
    "skip": {"stance": Stance.DISLIKED, "lasting": False},
    "never": {"stance": Stance.HARD_LIMIT, "by_choice": True},
}
FLAGS = {"yes": {"agrees": True}, "no": {"agrees": False}}


def parsed(line):
    marked, _, flags = line.partition(" # ")
    text, marks = MARK.sub(r"\1", marked), MARK.findall(marked)
    when = next((words for words, tag in marks if tag == "when"), None)
    claims = (
        Claim(
            subject=words,
            quote=text,
            start=text.index(words),
            when=when,
            number=number_in(words) if tag.startswith("at_") else None,
            **TAGS.get(tag) or {"stance": Stance(tag)},
        )
        for words, tag in marks
        if tag != "when"
    )
    fields = {k: v for flag in flags.split() for k, v in FLAGS.get(flag, {flag: True}).items()}
    return Reading(text=text, claims=tuple(claims), **fields)


class Script(ScriptedReader):
    def __init__(self):
        lines = Path(__file__).with_name("readings.txt").read_text("utf-8").splitlines()
        self.readings = {one.text: one for one in map(parsed, lines[2:])}

    async def read(self, text, names=(), asked=""):
        return self.readings.get(text) or Reading(text=text)


@pytest.fixture(scope="session")
def agent(tmp_path_factory):
    with offline_agent(tmp_path_factory.mktemp("unit"), local_reader=Script()) as scripted:
        yield scripted
