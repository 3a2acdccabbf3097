"""What a message does in a conversation, apart from what it asks for."""

import re

from penchant.language.requests.grading import graded

GREETING = re.compile(
    r"\W*(?:hi+|hello|hey+|hiya|howdy|yo|greetings|(?:good )?(?:morning|afternoon|evening))"
    r"(?:\W+(?:there|again|all|penchant|how are you|how's it going))*\W*",
    re.IGNORECASE,
)
ASKS_WHAT_IS_KNOWN = re.compile(
    r"\W*(?:(?:so|and|ok)\W+)?what (?:do|have) (?:you|u) (?:know|remember\w*|learn\w+)"
    r"(?: (?:about|of|on) me)?(?: so far)?\W*",
    re.IGNORECASE,
)
ANOTHER = re.compile(
    r"\b(?:else|others?|another|different|alternatives?|next(?! \w+day| week| month| year| to)"
    r"|(?<!same )again)\b(?! than)"
    r"|\bmore\W*(?:$|please|options|choices|like)|\b(?:any|some|one) more\b"
    r"|\bkeep (?:going|looking|trying)\b|\b(?:that|this|it) (?:the only|all you)\b",
    re.IGNORECASE,
)
_TURNS_DOWN = re.compile(
    r"^\W*(?:(?:ugh|hm+|um+|oh)\W+)?"
    r"(?:no|nope|nah|meh|pass|(?:rather|maybe|probably) not|not really)\b"
    r"|\bnot (?:sure|convinced|keen)\b.*\b(?:that|it)\b|\bnot for (?:me|us)\b"
    r"|\balready\b.*\b(?:that|it)\b|\b(?:that|it)\b.*\balready\b"
    r"|\b(?:apart from|besides|other than|seen|had|tried|has|have|got|done|been to)"
    r" (?:that|this)\b"
    r"|(?:\bnot|n'?t|\b(?:do|would)nt)(?: \w+){0,4} (?:that|this|it|those)"
    r"(?: ones?)?\s*(?:[.,!?]|$|tbh)",
    re.IGNORECASE,
)
WANTS = re.compile(
    r"\b(?:want|need|looking|find|search|get me|would like|'d like|in the mood|please|pls"
    r"|feel(?:ing)? like|craving|fancy)\b",
    re.IGNORECASE,
)
RULES_OUT = re.compile(r"\W*(?:(?:and|oh|also|ok|please)\W+)*(?:no|not|nothing|nowhere|without)\b")
"""The start of a clause that does nothing but rule something out."""
FOR_NOW = re.compile(r"\b(?:something|anything|ones?|(?:will|would) (?:be|do))\b", re.IGNORECASE)
"""Words that make a liking a wish for this search."""
DESCRIBES = re.compile(r"\b(?:is|are|makes?)\b", re.IGNORECASE)
RELATIVE = re.compile(r"\b(?:(?:what|how) about|instead|it|that|one|same|meant?)\b", re.IGNORECASE)
"""Words that lean on what was said before."""
ADDS_CHOICE = re.compile(r"^\W*or\b|\b(?:too|also|as well)\W*$", re.IGNORECASE)
CORRECTS = re.compile(r"\b(?:actually|instead|wait|sorry|rather|make (?:it|that)|meant?)\b")
REPEAT = re.compile(
    r"\b(?:same(?: \w+){0,2} as (?:last time|before|usual|always|yesterday)|same again"
    r"|(?:my|the) usual(?=\s*(?:[.,!?]|$|please|pls))|(?:what|one) i (?:\w+ )(?:last time|before))",
    re.IGNORECASE,
)
GOES_BACK = re.compile(
    r"\b(?:the|your|that) (?P<which>first|second|third|original|previous|earlier)"
    r"(?: one| offer| pick| suggestion|\W*$)|\b(?:go back|the one before)\W*(?:that\W*)?$",
    re.IGNORECASE,
)
_ABOUT_OFFER = re.compile(
    r"^\W*(?:(?:and|ok|okay|so|but|hmm+)\W+)*(?:"
    r"(?:is|are|does|do|has|can|will|would) (?:it|that|this|they|those|these)\b"
    r"(?! (?:come|be had|available) in\b)"
    r"|(?:is|are) there\b.*\bin (?:it|that|this|them)\b"
    r"|(?:what|which|how|where|when|who)\b(?! about)(?:'?s\b|.*\b(?:is|are|does|do|was|did)\b)"
    r".*\b(?:it|its|that|this|they|them)\b"
    r"|who \w+ (?:it|that|this|them)\W*$"
    r"|what(?:'?s| is| are) the (?P<topic>\w+(?: \w+)?)\W*$"
    r"|how (?:much|many|big|long|heavy)(?: \w+)?\W*$"
    r"|why\b(?! not)|tell me (?:more )?about (?:it|that|this)\b)",
    re.IGNORECASE,
)
_LASTING = re.compile(
    r"\b(?:always|usually|never|normally|generally|typically|tend|ever|whenever|from now|any ?more"
    r"|for good|these days|nowadays|favou?rites?|gone off|can'?t (?:stand|bear|get enough)"
    r"|my thing)\b"
    r"|(?<!would )(?<!'d )(?<!\bno )(?<!\bof )(?<!\ba )\b(?:love|hate|adore|prefer|dislike)s?\b"
    r"|\b(?:detest|enjoy|fan|fond)s?\b"
    r"|\b(?:i|we)(?: really| do| don'?t| quite)* like\b|\bi(?:'?m| am)(?: really)? into\b",
    re.IGNORECASE,
)


def turns_down(text: str) -> bool:
    return bool(ANOTHER.search(text) or _TURNS_DOWN.search(text))


def drops_options(text: str) -> bool:
    """Whether "forget" is about the search, as in "forget the red ones", and not about memory."""
    return not re.search(r"\b(?:i|me|my|we|us|our|you|your|that|it|memory)\b", text, re.IGNORECASE)


def asks_about_offer(text: str) -> bool:
    """As "what's the price?" does. "What's the cheapest?" asks for an option."""
    if not (found := _ABOUT_OFFER.match(text)) or ANOTHER.search(text) or REPEAT.search(text):
        return False
    words = (found["topic"] or "").lower().split()
    grade = graded(words[:1]) or graded(words)
    return not grade or grade.degree != "most"


def says_it_lasts(sentence: str) -> bool:
    """Whether the words are about the person in general, and not only about this search."""
    return bool(_LASTING.search(sentence.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")))
