"""A person with hidden standards for their mail, who edits drafts until they are met."""

import random
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from penchant.simulators.files import data_file
from penchant.simulators.users.mails import CONTRACTIONS, as_list, in_a_line, swapped
from penchant.simulators.users.voice import Voice

GREETING = re.compile(r"\A(?:Hi|Dear|Hello|Hey)\b ?([^\n,!]{0,30})[,!]?\n+")
SIGN_OFF = re.compile(r"\n+[A-Z][a-z]+(?: [A-Za-z]+)?,\n+[^\n]{1,30}\Z")
SENTENCE = r"(?:(?<=[.!?] )|^)(?=[A-Z])[^.!?\n]*?(?:{})[^.!?\n]*[.!?] ?"
EDIT = """\
You play a person with these "standards" for their mail. Edit "draft" as little as it takes to \
meet them all. Give only the mail."""
COUNTED, UNCOUNTED, CHANGING = 5, 1, 2


@dataclass(frozen=True)
class Standard:
    """A text meets it if the fix leaves the text as it is."""

    matter: str
    wish: str
    fix: Callable[[str], str]
    counted: bool = True


def _replace(pattern: str, by: str) -> Callable[[str], str]:
    return lambda text: re.sub(pattern, by, text, flags=re.MULTILINE)


def _greet(word: str, text: str) -> str:
    name = found.group(1) if (found := GREETING.match(text)) else "all"
    return f"{word} {name},\n\n" * bool(word) + GREETING.sub("", text)


def _sign(words: str, text: str) -> str:
    return SIGN_OFF.sub("", text) + f"\n\n{words},\nSam" * bool(words)


def _unlist(text: str) -> str:
    return re.sub(
        r"(?:\n[-*] .+){2,}", lambda m: in_a_line(tuple(re.split(r"\n[-*] ", m[0])[1:])), text
    )


def _list(text: str) -> str:
    line = r"(?<=:) (.+), (.+) and ([^.\n]+)\.$"
    return re.sub(line, lambda found: as_list(found.groups()), text, flags=re.MULTILINE)


def _shorten(most: int, text: str) -> str:
    """Cut the last plain sentence of the longest paragraph, until it is short enough."""
    while len(text.split()) > most:
        paragraph = max(text.split("\n"), key=len)
        sentences = re.split(r"(?<=[.!?]) ", paragraph)
        if not (spare := [one for one in sentences[1:] if "?" not in one]):
            break
        text = text.replace(f" {spare[-1]}", "", 1)
    return text


def _split(pattern: str, text: str) -> str:
    return re.sub(pattern + r"(\w)", lambda found: f". {found[1].upper()}", text)


def _ask_first(text: str) -> str:
    ask = re.search(r"(?:(?<=[.!?] )|^)[A-Z][^.!?\n]*\?", text, re.MULTILINE)
    start = greeting.end() if (greeting := GREETING.match(text)) else 0
    if not ask or ask.start() <= start:
        return text
    return f"{text[:start]}{ask[0]} {text[start : ask.start()]}{text[ask.end() :].lstrip(' ')}"


def standards() -> list[Standard]:
    """In the order in which an editor applies them."""
    spelt_out = {short: long for long, short in CONTRACTIONS.items()}
    apology = SENTENCE.format("[Ss]orry|[Aa]polog|Forgive")
    return [
        Standard("apology", "Never apologise.", _replace(apology, ""), counted=False),
        Standard("order", "Put the request first.", _ask_first, counted=False),
        Standard("opener", "No pleasantries.", _replace(SENTENCE.format("finds you well"), "")),
        *(
            Standard(
                f"word {fancy}",
                f"Write {plain}, not {fancy}.",
                partial(swapped, swaps={fancy: plain}),
            )
            for fancy, plain in list(data_file("mail.json")["fancy"].items())[:2]
        ),
        Standard("cheer", "No exclamation marks.", _replace("!", ".")),
        Standard("emoji", "No emoji.", _replace(r" ?[\U0001F300-\U0001FAFF]", "")),
        Standard("dashes", "No dashes.", partial(_split, r" ?\N{EM DASH} ?")),
        Standard("semicolons", "No semicolons.", partial(_split, "; ")),
        Standard("contractions", "Use contractions.", partial(swapped, swaps=CONTRACTIONS)),
        Standard("contractions", "No contractions.", partial(swapped, swaps=spelt_out)),
        Standard("lists", "Put lists in bullets.", _list),
        Standard("lists", "No bullets.", _unlist),
        *(
            Standard(
                "greeting", f"Greet with {word}." if word else "No greeting.", partial(_greet, word)
            )
            for word in ("Hi", "Dear", "Hello", "")
        ),
        *(
            Standard(
                "sign-off",
                f"Sign off with {words}." if words else "No sign-off.",
                partial(_sign, words),
            )
            for words in ("Best", "Cheers", "Kind regards", "")
        ),
        *(
            Standard("length", f"At most {most} words.", partial(_shorten, most))
            for most in (55, 70)
        ),
    ]


def meet(wanted: Iterable[Standard], text: str) -> str:
    for one in wanted:
        text = re.sub(r" +(?=\n)", "", one.fix(text)).strip()
    return text


class Editor:
    def __init__(self, rng: random.Random) -> None:
        self._rng, self._known = rng, standards()
        self.standards: list[Standard] = []
        for counted in [True] * COUNTED + [False] * UNCOUNTED:
            self._adopt(one for one in self._unruled() if one.counted == counted)

    def change(self) -> None:
        """Some standards give way: to a rival, such as another greeting, or to a new matter."""
        for old in self._rng.sample([one for one in self.standards if one.counted], CHANGING):
            rivals = [one for one in self._known if one.matter == old.matter and one is not old]
            self._adopt(rivals or (one for one in self._unruled() if one.counted))
            self.standards.remove(old)

    def broken(self, text: str) -> list[Standard]:
        return [one for one in self.standards if meet([one], text) != text.strip()]

    def edit(self, text: str, voice: Voice) -> str:
        if not self.broken(text):
            return text
        wishes = [one.wish for one in self.standards]
        return voice.play(EDIT, standards=wishes, draft=text) or meet(self.standards, text)

    def _unruled(self) -> list[Standard]:
        matters = {one.matter for one in self.standards}
        return [one for one in self._known if one.matter not in matters]

    def _adopt(self, among: Iterable[Standard]) -> None:
        found = list(among)
        matter = self._rng.choice(sorted({one.matter for one in found}))
        self.standards.append(self._rng.choice([one for one in found if one.matter == matter]))
        self.standards.sort(key=self._known.index)
