"""The writer's own part of a mail: not what it quotes, and with its signature apart."""

import re

from mailparser_reply import EmailReplyParser

_parser = EmailReplyParser(languages=["en", "de", "es", "fr", "it", "nl"])
SUBJECT_LINE = re.compile(r"\ASubject:.*\n+")
FORWARDED = re.compile(
    r"^[ \t>]*(?:-{2,} ?Forwarded (?:by|message)|Begin forwarded message)"
    r"|^.{0,80}\n?.{0,80}\d\d/\d\d/\d{2,4} \d\d:\d\d.{0,20}\n(?:.{0,80}\n){0,2}[ \t]*To:",
    re.MULTILINE | re.IGNORECASE,
)
"""The library does not know these forms, of Gmail, Apple Mail and Lotus Notes."""
QUOTED_LINE = re.compile(r"^>.*\n?", re.MULTILINE)
DELIMITER = re.compile(r"^(?:--|_{2,}) ?$|^Sent from my .{1,30}$", re.MULTILINE)
USUAL_SIGN_OFF = re.compile(
    r"(?:(?:all the |very )?best(?: wishes| regards)?|(?:kind|warm(?:est)?) (?:regards|wishes)"
    r"|regards|cheers|(?:many )?thanks|thank you|(?:yours )?(?:sincerely|faithfully))[,.!]?",
    re.IGNORECASE,
)
CONTACT = re.compile(r"\d[\d ()-]{7,}\d\W*$|\w@\w+\.\w|\bwww\.|https?://")
SIGNATURE_LINES, SIGNATURE_WORDS = 8, 10


def own_words(text: str) -> str:
    """A reply counts if it stands above the quoted mail, or among lines that are marked ">"."""
    text = SUBJECT_LINE.sub("", text)
    if "\n" not in text:
        return QUOTED_LINE.sub("", text)
    if forwarded := FORWARDED.search(text):
        text = text[: forwarded.start()]
    parts = []
    for reply in _parser.read(text).replies:
        if reply.headers and not QUOTED_LINE.search(reply.content):
            break
        parts.append(QUOTED_LINE.sub("", reply.content.removeprefix(reply.headers)).strip())
    return "\n\n".join(parts).strip()


def without_signature(text: str) -> tuple[str, tuple[str, ...]]:
    r"""The text down to the writer's name, and the lines under that.

    >>> without_signature("Done.\n\nBest,\nAna Lee\nAcme Ltd\n0113 496 0000")
    ('Done.\n\nBest,\nAna Lee', ('Acme Ltd', '0113 496 0000'))
    """
    lines = text.split("\n")
    tail = [at for at in range(1, len(lines)) if lines[at].strip()][-SIGNATURE_LINES:]
    for number, at in enumerate(tail):
        if DELIMITER.match(lines[at]):
            return "\n".join(lines[:at]).strip(), tuple(
                lines[n].strip() for n in tail[number + 1 :]
            )
    for number, at in enumerate(tail):
        rest = [lines[n].strip() for n in tail[number:]]
        if not all(map(_fits_signature, rest[1:])):
            continue
        # A name follows a sign-off, or starts a last paragraph that tells how to reach them.
        is_name = not lines[at - 1].strip() and rest[0].istitle() and rest[0][-1].isalpha()
        kept = (
            2
            if USUAL_SIGN_OFF.fullmatch(rest[0])
            else is_name and any(map(CONTACT.search, rest[1:]))
        )
        if kept and rest[kept:]:
            return "\n".join(lines[: tail[number + kept]]).strip(), tuple(rest[kept:])
    return text, ()


def _fits_signature(line: str) -> bool:
    return len(line.split()) <= SIGNATURE_WORDS and not re.match(r"[-*•] |(?i:p\.?s\b)", line)
