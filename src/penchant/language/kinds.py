"""Which part of a mixed catalogue a request is about."""

from collections.abc import Sequence

from penchant.domain.options import Option
from penchant.domain.words import named_in
from penchant.language.embedder import Embedder

ABOUT_A_KIND = 0.33
"""How like a kind a request must be to be about it."""
MARGIN = 0.08
"""How much less like the request than the best kind another may be, and stay."""


async def asked_for(
    request: str, options: Sequence[Option], embedder: Embedder
) -> tuple[Option, ...]:
    """The options of the kinds that the request names or is clearly about; empty if of none."""
    kinds = {option.kind for option in options if option.kind}
    if len(kinds) < 2:
        return tuple(options)
    names = kinds | {trait.words for option in options for trait in option.traits.values()}
    named = named_in(request, (name for name in names if len(name) > 2)).keys()
    wanted = (kinds & named) | {o.kind for o in options if o.kind and o.label in named}
    if not wanted:
        vectors = await embedder.embed([request, *kinds])
        alike = {kind: float(vectors[kind] @ vectors[request]) for kind in kinds}
        least = max(ABOUT_A_KIND, max(alike.values()) - MARGIN)
        having = (o for o in options if any(trait.words in named for trait in o.traits.values()))
        wanted = {o.kind for o in having if o.kind} or {k for k in kinds if alike[k] >= least}
    return tuple(o for o in options if o.kind is None or o.kind in wanted) if wanted else ()
