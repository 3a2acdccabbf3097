"""Options together with the roles of their attributes."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import islice
from operator import is_
from typing import Any, Self, TypeVar

from penchant.domain.checks import MAX_OPTIONS
from penchant.domain.options import Option
from penchant.domain.roles import Role, infer_role, plain_role
from penchant.domain.units import amount_in, moment_in
from penchant.errors import InvalidInputError

Derived = TypeVar("Derived")
LONG = 200
_recent: deque[tuple[list[Option], "Catalogue"]] = deque(maxlen=2)
"""The last long lists and their catalogues, for callers who pass the same `Option`s each time."""


class Catalogue(tuple[Option, ...]):
    """A tuple of options that is checked and indexed once. Keep it between calls.

    Args:
        options: Strings or `Option`s, each with its own id.
        roles: For any attribute whose role should not be inferred: "taste", "amount", "date",
            "contents", "text" or "display".

    >>> lamp = Option("Arc", attributes={"price": 83, "description": "Tall.", "code": "A7"})
    >>> {name: str(role) for name, role in Catalogue([lamp], {"code": "display"}).roles.items()}
    {'price': 'amount', 'description': 'text', 'code': 'display'}
    """

    def __new__(
        cls, options: Iterable[Option | str], roles: Mapping[str, Role | str] | None = None
    ) -> Self:
        if isinstance(options, cls) and not roles:
            return options
        checked = _checked(options)
        for earlier, catalogue in [*_recent] if not roles else ():
            if len(earlier) == len(checked) and all(map(is_, earlier, checked)):
                return cls.unchecked(catalogue)
        columns = _columns(checked)
        given = _checked_roles(roles or {}, columns)
        special = {
            name: role
            for name, values in columns.items()
            if (role := given.get(name) or infer_role(name, values)) is not plain_role(values[0])
        }
        made = cls.unchecked(option.with_roles(special) for option in checked)
        if len(made) >= LONG and not roles:
            _recent.append((checked, made))
        return made

    @classmethod
    def unchecked(cls, options: Iterable[Option]) -> Self:
        """Options that have been in a catalogue, and so know their roles already."""
        return options if isinstance(options, cls) else tuple.__new__(cls, options)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy leaves the indexes behind."""
        return Catalogue.unchecked, (tuple(self),)

    @cached_property
    def roles(self) -> Mapping[str, Role]:
        special = self[0].roles if self else {}
        columns = _columns(self)
        return {name: special.get(name) or plain_role(own[0]) for name, own in columns.items()}

    @cached_property
    def places(self) -> Mapping[str, int]:
        """The position of each option, by its id."""
        return {option.id: place for place, option in enumerate(self)}

    def derived(self, key: Hashable, make: Callable[[], Derived]) -> Derived:
        """What `make` returns, which is kept under `key` for as long as the catalogue lives."""
        kept: dict[Hashable, Derived] = self.__dict__.setdefault("_derived", {})
        if key not in kept:
            kept[key] = make()
        return kept[key]


def _checked(options: Iterable[Option | str]) -> list[Option]:
    if isinstance(options, str | bytes | Mapping) or not isinstance(options, Iterable):
        raise InvalidInputError("The options must be a list of strings or Option objects.")
    given = list(islice(options, MAX_OPTIONS + 1))
    if not given:
        raise InvalidInputError("The list of options is empty. Pass at least one.")
    if len(given) > MAX_OPTIONS:
        raise InvalidInputError(f"There are over {MAX_OPTIONS:,} options. Pass fewer.")
    by_id: dict[str, Option] = {}
    for item in given:
        option = item if isinstance(item, Option) else Option(item)
        if option.id in by_id:
            raise InvalidInputError(
                f"The option {option.id!r} is a duplicate. Drop it, or give each its own id."
            )
        by_id[option.id] = option
    return list(by_id.values())


def _columns(options: Iterable[Option]) -> dict[str, list[object]]:
    columns: dict[str, list[object]] = defaultdict(list)
    for option in options:
        for name, value in option.attributes.items():
            if value is not None and value != "":
                columns[name].append(value)
    return columns


def _checked_roles(
    roles: Mapping[str, Role | str], columns: Mapping[str, list[object]]
) -> dict[str, Role]:
    if not isinstance(roles, Mapping):
        raise InvalidInputError("roles must be a mapping from an attribute's name to its role.")
    parsers: dict[str, Callable[[str], object]] = {Role.AMOUNT: amount_in, Role.DATE: moment_in}
    for name, role in roles.items():
        if role not in list(Role):
            raise InvalidInputError(f"The role of {name!r} must be one of: {', '.join(Role)}.")
        if name not in columns:
            raise InvalidInputError(f"roles names {name!r}, for which no option has a value.")
        for value in columns[name] if role in parsers else ():
            if plain_role(value) is not Role.AMOUNT and not parsers[role](str(value)):
                raise InvalidInputError(f"The value {value!r} of {name!r} is no {role}.")
    return {name: Role(role) for name, role in roles.items()}
