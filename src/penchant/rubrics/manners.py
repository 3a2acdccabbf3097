"""Matters of style that are no count: tone, apologies, what comes first, the spelling variety."""

import math
from statistics import fmean

from penchant.beliefs.situations import sigmoid
from penchant.rubrics.prose import Prose
from penchant.rubrics.varieties import is_american, is_british

FORMAL, REQUEST_FIRST, SPELLING = "formal", "request first", "spelling"
SENTENCES = {
    (FORMAL, True): "Write formally.",
    (FORMAL, False): "Write informally.",
    ("apology", True): "Apologise where it is due.",
    ("apology", False): "Never apologise.",
    ("smalltalk", True): "Include a little small talk.",
    ("smalltalk", False): "Leave out small talk and pleasantries.",
    ("thanks", True): "Thank the reader.",
    ("thanks", False): "Leave out thanks.",
    ("hedge", True): "Soften requests and claims.",
    ("hedge", False): "Be direct, and do not hedge.",
    ("warm", True): "Be warm and friendly.",
    ("gushing", False): "Do not gush.",
    ("jargon", False): "Use no corporate jargon.",
    (REQUEST_FIRST, True): "Put the request or the main point first.",
    (SPELLING, True): "Use British spelling.",
    (SPELLING, False): "Use American spelling.",
}
"""By the manner, and whether more of it is wanted."""
MEASURES = {manner for manner, _ in SENTENCES}
SHARPNESS = 3
"""It moves marks away from a half, so that a faint trace of something changes a score little."""


def mark(manner: str, wanted: bool, prose: Prose) -> float:
    """From 0 to 1. The text passes at a half."""
    if manner == SPELLING:
        return float(not any(map(is_american if wanted else is_british, prose.tally)))
    share = min(max(_share(manner, prose), 1e-6), 1 - 1e-6)
    return sigmoid(SHARPNESS * math.log(share / (1 - share)) * (1 if wanted else -1))


def _share(manner: str, prose: Prose) -> float:
    """How surely the text has the manner."""
    if not (tones := prose.tones):
        return 0.5
    if manner == FORMAL:
        return 0.5 + fmean(tone["formal"] - tone["casual"] for tone in tones) / 2
    if manner != REQUEST_FIRST:
        return max(tone[manner] for tone in tones)
    first, *rest = tones
    asks_later = max((tone["request"] for tone in rest), default=0)
    preamble = max(asks_later, first["smalltalk"], first["apology"])
    return max(first["request"], 1 - preamble)
