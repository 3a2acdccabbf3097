"""Read a person's texts from files and folders: plain text, Markdown and mail."""

import email
import email.policy
import mailbox
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from markdownify import MarkdownConverter

from penchant import InvalidInputError
from penchant.runtime.files import read_bytes, read_text

PLAIN, MAIL = ("", ".", ".txt", ".text", ".md", ".markdown"), (".eml", ".mbox")
HEADERS = (b"message-id:", b"from:", b"received:", b"return-path:", b"mime-version:", b"date:")
_markdown = MarkdownConverter(strip=["a", "img"], escape_asterisks=False, escape_underscores=False)


def read_texts(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Each text with its name. In a folder, hidden files and other sorts are passed over."""
    for path in paths:
        if not path.is_dir():
            yield from _texts(path)
            continue
        visible = (
            p for p in sorted(path.rglob("*")) if "/." not in f"/{p.relative_to(path).as_posix()}"
        )
        files = [one for one in visible if one.is_file() and one.suffix.lower() in (*PLAIN, *MAIL)]
        if not files:
            raise InvalidInputError(f"There are no .txt, .md, .eml or .mbox files in {path}.")
        for file in files:
            yield from _texts(file)


def _texts(path: Path) -> Iterator[tuple[str, str]]:
    content = read_bytes(path).removeprefix(b"\xef\xbb\xbf")
    if path.suffix.lower() == ".mbox":
        with closing(mailbox.mbox(path, create=False)) as box:
            if content.strip() and not len(box):
                raise InvalidInputError(f"{path} is not a mailbox: no line starts with 'From '.")
            for number, key in enumerate(box.iterkeys(), 1):
                yield (name := f"{path}, message {number}"), _body(box.get_bytes(key), name)
    elif path.suffix.lower() == ".eml" or content[:20].lower().startswith(HEADERS):
        yield str(path), _body(content, str(path))
    elif "\0" in (text := read_text(path)):
        raise InvalidInputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    else:
        yield str(path), text


def _body(message: bytes, name: str) -> str:
    """A message that is only an attachment has no words."""
    parsed = email.message_from_bytes(message, policy=email.policy.default)
    if (part := parsed.get_body(("plain", "html"))) is None:
        return ""
    try:
        text = bytes(part.get_payload(decode=True)).decode(part.get_content_charset("utf-8"))
    except (UnicodeDecodeError, LookupError) as error:
        raise InvalidInputError(f"{name} is not in the encoding that it declares.") from error
    return _markdown.convert(text) if part.get_content_subtype() == "html" else text
