"""What a person said or did. These records are the stored truth; beliefs are derived."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import Literal

from penchant.domain.catalogue import Catalogue
from penchant.domain.options import Option, Trait, Value, traits_of
from penchant.domain.roles import Role


class Stance(StrEnum):
    FAVOURITE = "favourite"
    LIKED = "liked"
    FINE = "fine"
    LESSER = "lesser"
    DISLIKED = "disliked"
    HARD_LIMIT = "hard_limit"
    REQUIRED = "required"
    LIFTED = "lifted"
    AT_MOST = "at_most"
    AT_LEAST = "at_least"
    STATED = "stated"
    """A taste with no clear subject. The whole sentence is read against later options."""
    FACT = "fact"
    INSTRUCTION = "instruction"
    """How they want the assistant to answer or to work, from now on."""
    RETRACTED = "retracted"
    """Words that only end a fact or an instruction."""
    WRITING = "writing"
    """A criterion of their rubric, or the steps that they take to write something."""

    @property
    def positive(self) -> bool:
        return self in (Stance.FAVOURITE, Stance.LIKED, Stance.FINE, Stance.REQUIRED)

    @property
    def firm(self) -> bool:
        """Whether it binds until the person lifts it."""
        return self in (Stance.HARD_LIMIT, Stance.REQUIRED)

    @property
    def verbatim(self) -> bool:
        """Whether its subject is a clause of the person's own, and not the name of a thing."""
        return self in (Stance.FACT, Stance.INSTRUCTION, Stance.RETRACTED)

    @property
    def bound(self) -> bool:
        return self in (Stance.AT_MOST, Stance.AT_LEAST)


SURE_OF_HINT = 0.9
SOMEONE_ELSE = "someone else"
"""Whom a claim is about, if the words say only "she" or "he"."""
PASTED = "whoever wrote what they pasted"
"""Whose an allergy in pasted text is. It may be the person's, so it warns, but it binds nothing."""
OPENINGS = {
    Stance.FAVOURITE: "I prefer ",
    Stance.LIKED: "I like ",
    Stance.FINE: "I am fine with ",
    Stance.LESSER: "I am less keen on ",
    Stance.DISLIKED: "I dislike ",
    Stance.HARD_LIMIT: "I must never have ",
    Stance.REQUIRED: "I must have ",
    Stance.LIFTED: "I can have ",
    Stance.AT_MOST: "I want at most ",
    Stance.AT_LEAST: "I want at least ",
    Stance.STATED: "",
    Stance.FACT: "",
    Stance.INSTRUCTION: "",
    Stance.RETRACTED: "",
}


@dataclass(frozen=True, kw_only=True)
class Claim:
    """One thing that the person's words say of one subject."""

    subject: str
    stance: Stance
    quote: str
    start: int = 0
    """Where the subject stands in `sentence`."""
    sure: float = 1.0
    value: Value | None = None
    """The value in view that the subject names. If None, later requests look for one."""
    attribute: str | None = None
    kind: str | None = None
    when: str | None = None
    """The situation it is confined to, in the person's words."""
    lasting: bool = True
    """False for a wish about this request, such as "the tea, please"."""
    by_choice: bool = False
    """A limit that is a "never" and not an allergy: speaking for the thing is enough to lift it."""
    number: float | None = None
    restated: bool = False
    """The subject need not stand in the quote: it is a chat model's English, or the question's."""
    about: str | None = None
    """Whose it is, such as "son", if not the speaker's."""
    foreign: bool = False
    """A hard limit in a language that the reader does not know. The subject is the sentence."""
    ends: str | None = None
    """Their words for when it ends. They are turned into `until` before it is stored."""
    until: float | None = None
    replaces: tuple[str, ...] = ()
    """The ids of the preferences on the same topic. Of it and them, the latest holds."""
    amends: tuple[str, ...] = ()
    """Those of which it changes only a part. The earlier stays, and is shown with the later."""
    part_of: str | None = None
    """The instruction that it stands in. It is not listed apart from that, and ends with it."""

    def broken_by(self, option: Option) -> bool:
        """Whether it is a bound, and the option's number is past it."""
        number = option.numbers.get(self.value.slot) if self.value and self.stance.bound else None
        if number is None or self.number is None:
            return False
        return number > self.number if self.stance is Stance.AT_MOST else number < self.number

    @property
    def is_guess(self) -> bool:
        """Whether it is one of the things that a hint may have meant."""
        return self.stance is Stance.FAVOURITE and not self.lasting and self.sure < SURE_OF_HINT

    @property
    def sentence(self) -> str:
        """The words to read the claim by. `start` is a place in these."""
        return f"{OPENINGS[self.stance]}{self.subject}." if self.restated else self.quote


@dataclass(frozen=True, kw_only=True)
class Occasion:
    """A request, and the options that were in view: none, if it was for something written."""

    request: str
    options: tuple[Option, ...]
    context: str = ""
    allow_none: bool = False
    aside: bool = False
    """An exception, or on someone else's behalf: it says nothing about other requests."""
    candidates: tuple[str, ...] = ()
    """The ids of the options that were in the running, if not all were."""

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue.unchecked(self.options)

    @property
    def roles(self) -> Mapping[str, Role]:
        return self.options[0].roles if self.options else {}

    def narrowed(self, also: Container[str | None] = ()) -> "Occasion":
        """With only the candidates. A choice says nothing of options that could not be chosen."""
        if not self.candidates:
            return self
        running = set(self.candidates)
        options = tuple(o for o in self.options if o.id in running or o.id in also)
        return replace(self, options=options, candidates=())

    @cached_property
    def traits(self) -> dict[Value, Trait]:
        return traits_of(self.options)

    @cached_property
    def described(self) -> bool:
        """Whether the options have attributes to generalise over."""
        return any(option.identity.slot.sort == "item" for option in self.options)

    @property
    def wording(self) -> str:
        return f"{self.request} ({self.context})" if self.context else self.request

    def option(self, option_id: str | None) -> Option | None:
        place = self.catalogue.places.get(option_id) if isinstance(option_id, str) else None
        return None if place is None else self.options[place]


@dataclass(frozen=True, kw_only=True)
class Standard:
    """One thing that the person's words, texts or edits show of how they want things written."""

    text: str
    matter: str
    side: str = ""
    """The sides of one matter are rivals, as two greetings are."""
    context: str = ""
    sure: float = 0.9
    against: bool = False


Source = Literal[
    "statement",
    "setting",
    "request",
    "answer",
    "words",
    "thumb",
    "pick",
    "rating",
    "edit",
    "plan",
    "samples",
    "rubric",
    "note",
]
FEEDBACK: tuple[Source, ...] = ("words", "thumb", "pick", "rating", "edit", "plan")
SPOKEN: tuple[Source, ...] = ("statement", "request", "answer", "words")
"""The sources whose text is the person speaking to the agent."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    id: str
    at: float
    source: Source
    text: str | None = None
    claims: tuple[Claim, ...] = ()
    one_off: bool = False
    change: bool = False
    """The person said that their taste has changed."""

    turn_id: str | None = None
    occasion: Occasion | None = None
    offered: str | None = None
    """The id of the option that the agent chose, or None if it chose none."""
    accepted: bool | None = None
    wanted: str | None = None
    wanted_none: bool = False
    rating: float | None = None
    """Their stars for `offered`, from 0 at the bottom of the scale to 1 at the top."""
    listed: tuple[Value, ...] = ()
    """The values that the question named."""
    indifferent: bool = False
    confirms: str | None = None
    """The subject of the hard limit that `offered` was checked against; see `accepted`."""
    standards: tuple[Standard, ...] = ()
    kind: str | None = None
    """What sort of thing a note is about."""
    asked: str = ""
    """The assistant's question, if the words of a statement answer one."""
    dated: bool = field(default=False, compare=False)
    """Its caller gave its time, so it is not moved after what is stored. This is not stored."""

    @cached_property
    def best(self) -> Option | None:
        """The option that the person turned out to want."""
        if self.occasion is None or self.confirms:
            return None
        return self.occasion.option(self.wanted or (self.offered if self.accepted else None))

    @property
    def is_pasted(self) -> bool:
        """Whether it only records an allergy in pasted text."""
        return any(claim.about == PASTED for claim in self.claims)

    @property
    def favoured(self) -> Option | None:
        """The option that they wanted, or rated above the middle of the scale."""
        if self.occasion and self.rating is not None and self.rating > 0.5:
            return self.occasion.option(self.offered)
        return self.best

    @cached_property
    def quote(self) -> str:
        """The person's words or, where they only clicked, what they did."""
        if self.occasion and not self.occasion.options and self.source not in SPOKEN:
            thumb = "accepted" if self.accepted else "turned down"
            act = {"edit": "edited a draft", "plan": "edited a plan"}.get(self.source)
            return f"({act or f'{thumb} a draft'} for: {self.occasion.request[:80]})"
        if self.text is None and self.source == "statement":
            return "(asked to forget something)"
        if self.text is not None or self.occasion is None:
            return self.text or ""
        if wanted := self.occasion.option(self.wanted):
            return f"(chose {wanted.label})"
        offered = self.occasion.option(self.offered) or "none of the options"
        if self.rating is not None:
            return f"(rated {offered} {self.rating:.0%})"
        if self.wanted_none and self.accepted is None:
            return "(chose none of the options)"
        return f"({'accepted' if self.accepted else 'turned down'} {offered})"


IN_ORDER = attrgetter("at", "id")
"""The key that sorts evidence by when it happened."""


@dataclass(frozen=True, kw_only=True)
class Unread:
    """Words that are safely stored, and have yet to be read into evidence."""

    event: Evidence
    for_model: bool = False
    """They were meant for a chat model, so a process without one leaves them alone."""
    failed: bool = False
    """They were kept by a call that raised, which its caller may make again."""
    after: str | None = None
    """The turn that they followed, and may be feedback on."""
    in_chat: bool = False
    """They are a message to a host's agent, which is not kept unless it teaches something."""
