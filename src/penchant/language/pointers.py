"""Words that pick by position: "the second one", "option 2", "B"."""

from penchant.domain.words import WORD

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
PADDING = frozenset({"the", "one", "option", "number", "choice", "item", "no"})


def position(subject: str, count: int) -> int | None:
    """The index that `subject` points to among `count` things, if it is only a pointer.

    >>> position("the second one", 3), position("Option C", 3), position("second class", 3)
    (1, 2, None)
    """
    words = [word for word in WORD.findall(subject.lower()) if word not in PADDING]
    if len(words) != 1:
        return None
    places = {"former": 0, "latter": count - 1, "last": count - 1}
    if count % 2:
        places["middle"] = count // 2
    for index, ordinal in enumerate(ORDINALS):
        forms = ordinal, str(index + 1), f"{index + 1}{ordinal[-2:]}", "abcdefghi"[index]
        places |= dict.fromkeys(forms, index)
    place = places.get(words[0])
    return place if place is not None and 0 <= place < count else None
