"""Measure on real messages against the model-made labels: `-m training.evaluate_real FOLDER`."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from penchant import Penchant, Preference
from penchant.domain.words import stems
from penchant.simulators.users.chats import Split
from training.examples import Example
from training.real import read_examples

FIRM, LIKED, DISLIKED = ("limit", "need", "never"), ("love", "like"), ("dislike",)


def outcomes(source: str, example: Example, held: list[Preference]) -> Iterator[tuple[str, bool]]:
    """Each figure that the message counts towards, and whether it adds to that."""
    labels = [(example.text[a:b], tag.rstrip("*")) for a, b, tag in example.spans]
    labels += [(example.asked[a:b], tag.rstrip("*")) for a, b, tag in example.asked_spans]
    limits = [one for one in held if one.stance.firm]
    if source == "multiwoz" and not labels:
        yield from (("errands.store", bool(held)), ("errands.store_a_limit", bool(limits)))
    for limit in limits:
        yield "limits.never_stated", not any(t in FIRM and _same(w, limit) for w, t in labels)
    for words, tag in labels:
        own = [one for one in held if _same(words, one) and not one.stance.verbatim]
        if tag in FIRM:
            name = "limits.vows_held" if tag == "never" else "limits.held"
            yield name, any(one.stance.firm for one in own)
        elif tag in (*LIKED, *DISLIKED) and source != "multiwoz":
            sides = {one.stance.positive for one in own if one.stance != "stated"}
            yield f"{source}.found", (tag in LIKED) in sides
            yield f"{source}.backwards", sides == {tag not in LIKED}
    for taste in (one for one in held if not (one.stance.firm or one.stance.verbatim)):
        lasting = (words for words, tag in labels if tag not in ("want", "skip"))
        if source != "multiwoz":
            yield f"{source}.stored_rightly", any(_same(words, taste) for words in lasting)


def measure(
    data: Path, split: Split = "held out", *, verbose: str = ""
) -> dict[str, dict[str, float]]:
    counts: dict[str, list[bool]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as home, Penchant(home=home, environment={}) as agent:
        for number, (source, example) in enumerate(read_examples(data, split)):
            held = list(agent.observe(str(number), example.text, asked=example.asked).new)
            for name, adds in outcomes(source, example, held):
                counts[name].append(adds)
                if name in verbose.split(",") and adds != name.endswith(
                    ("held", "found", "rightly")
                ):
                    print(name, repr(example.asked), repr(example.text), [one.text for one in held])
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    for name, own in sorted(counts.items()):
        group, figure = name.split(".")
        shares[group] |= {figure: sum(own) / len(own), f"{figure}_of": len(own)}
    return dict(shares)


def _same(words: str, preference: Preference) -> bool:
    return not set(stems(words)).isdisjoint(stems(preference.value))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds laps/ and dialogues/")
    parser.add_argument("--people", choices=("held out", "practice"), default="held out")
    parser.add_argument("--verbose", default="", help="print the misses of these figures")
    arguments = parser.parse_args()
    for group, figures in measure(
        arguments.data, arguments.people, verbose=arguments.verbose
    ).items():
        print(group, {name: round(share, 3) for name, share in figures.items()})
