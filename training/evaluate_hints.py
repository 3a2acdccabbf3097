"""Measure the reading of hints through the public API: `python -m training.evaluate_hints`.

The kinds of thing are ones that the network was not trained on. Numbers are left out.
"""

import tempfile
from statistics import fmean

from penchant import Option, Penchant
from training.hint_files import FOLDER, NO_VALUE, read_hints, values_by_kind


def measure() -> dict[str, float]:
    hints = list(read_hints(FOLDER / "held_out"))
    values, right, by_chance = values_by_kind(hints), [], []
    with tempfile.TemporaryDirectory() as home, Penchant(home=home) as agent:
        for user, (kind, attribute, value, text) in enumerate(hints):
            if value in (NO_VALUE, f"low {attribute}", f"high {attribute}"):
                continue
            rivals = sorted(name for about, name in values[kind] if about == attribute)
            options = [
                Option(f"No. {number}", kind=kind, attributes={attribute: name})
                for number, name in enumerate(rivals)
            ]
            turn = agent.request(str(user), f"Find me a {kind}", options=options)
            turn = agent.answer(str(user), turn.id, text)
            chosen = turn.choice and turn.choice.attributes[attribute]
            right.append(chosen == value and bool(turn.because))
            by_chance.append(1 / len(rivals))
    return {"right": fmean(right), "by_chance": fmean(by_chance)}


if __name__ == "__main__":
    for name, share in measure().items():
        print(f"{name}: {share:.1%}")
