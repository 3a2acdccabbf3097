"""Every error that Penchant raises. Each message says what to do."""


class PenchantError(Exception):
    """The base of all Penchant errors."""


class InvalidInputError(PenchantError, ValueError):
    """An argument or a file is empty, too large or of the wrong shape. Nothing was stored."""


class NotFoundError(PenchantError, LookupError):
    """This person has no such turn, question or preference."""


class ConflictError(PenchantError):
    """The call does not fit the state of the turn, such as a second, different answer."""


class ExpiredError(PenchantError):
    """The question can no longer be answered."""


class FormatError(PenchantError):
    """A store or an export was written by a newer release."""


class StoreError(PenchantError):
    """The files in `home` cannot be read or written."""


class DamageError(StoreError):
    """A stored row cannot be read. The person can still be exported and forgotten."""


class ModelError(PenchantError):
    """A model could not be downloaded, loaded or run, or its reply is of no use."""


class ReplyError(ModelError):
    """A chat model answered, but refused, was cut off or made no sense."""


class UnstructuredError(ReplyError):
    """A chat model cannot give a structured reply, so the local models have to do its job."""
