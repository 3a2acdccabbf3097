"""A shop that keeps its own pages: `rank` orders 5,000 products; `record` takes feedback."""

import random
import tempfile

from penchant import Option, Penchant

rng = random.Random(0)
catalogue = [
    Option(
        f"Bag {number}",
        kind="bag",
        attributes={
            "colour": rng.choice(["black", "red", "olive", "navy"]),
            "material": rng.choice(["leather", "canvas", "nylon"]),
            "price": rng.randrange(20, 400),
        },
    )
    for number in range(5000)
]


def show(title: str, page: list[Option]) -> None:
    print(title, *(f"  {one.description}, ${one.attributes['price']}" for one in page), sep="\n")


with tempfile.TemporaryDirectory() as home, Penchant(home=home) as agent:
    agent.observe("cy", "I never buy leather.")
    agent.set_preference("cy", 100, stance="at_most", attribute="price")

    page = [one.option for one in agent.rank("cy", "A bag for work", catalogue, k=6)]
    show("First visit", page)
    turn = agent.record("cy", "A bag for work", options=page, chosen=page[0])
    bought = next(one for one in page if one.attributes["colour"] != page[0].attributes["colour"])
    agent.feedback("cy", turn.id, preferred=bought)
    show("Bought", [bought])

    show("Next visit", [one.option for one in agent.rank("cy", "A weekend bag", catalogue, k=3)])
