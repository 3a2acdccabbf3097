"""Threads, locks and open databases do not survive `fork()`, so their owners are told of one."""

import ctypes
import os
import weakref
from typing import Protocol


class Forkable(Protocol):
    def after_fork(self) -> None:
        """In the child: start again without whatever belongs to the parent."""


_told: weakref.WeakSet[Forkable] = weakref.WeakSet()


def tell_of_forks(owner: Forkable) -> None:
    _told.add(owner)


def never_finalise(owner: object) -> None:
    """For whatever waits for its own threads when it is freed, which a child would do for ever."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(owner))


def _in_child() -> None:
    for owner in [*_told]:
        owner.after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_in_child)
