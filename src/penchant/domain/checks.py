"""The stated limits on input, and the check that all text passes."""

from penchant.errors import InvalidInputError

MAX_ID = 256
MAX_TEXT = 10_000
MAX_MATERIAL = 200_000
MAX_EDIT = 50_000
MAX_LABEL = 1_000
MAX_CRITERION = 300
MAX_OPTIONS = 10_000
MAX_ATTRIBUTES = 100
MAX_QUESTIONS = 20
MAX_LIST = 100
MAX_TEXTS = 2_000
MAX_FILE_BYTES = 100_000_000


def checked_text(text: object, name: str, limit: int = MAX_TEXT) -> str:
    """Return `text` if it is a usable string of at most `limit` characters."""
    if not isinstance(text, str):
        raise InvalidInputError(f"The {name} must be a string, not {type(text).__name__}.")
    if len(text) > limit:
        raise InvalidInputError(
            f"The {name} has {len(text):,} characters; the limit is {limit:,}. Shorten it."
        )
    if not text.strip():
        raise InvalidInputError(f"The {name} is empty. Pass some text.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InvalidInputError(f"The {name} is not valid Unicode. Decode it first.") from error
    return text
