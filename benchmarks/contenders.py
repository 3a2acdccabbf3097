"""One memory library, filled and timed in a process of its own. `peers` starts it."""

import hashlib
import json
import random
import sys
import time
from itertools import product
from pathlib import Path

from langchain_core.embeddings import Embeddings

from penchant import LocalEmbeddings

EACH, SAMPLED, RECALLED = 100, 30, 8
AS_SEEN = "recall, warm, with embedding"
SORTS = """quiet spicy Italian vintage cheap organic wooden early Japanese small bright classic
French smoked outdoor late modern sweet handmade local dark electric slow rustic"""
THINGS = """hotels soups films jackets trains teas novels concerts bicycles curries museums shoes
podcasts breakfasts chairs beaches wines games gardens cheeses cameras markets lamps walks"""
SUBJECTS = [" ".join(pair) for pair in product(SORTS.split(), THINGS.split())]


def subjects_of(person):
    return random.Random(person).sample(SUBJECTS, EACH)


def sentence(subject):
    return f"I like {subject}."


class Timed(Embeddings):
    """The one embedder. Its time is kept apart, and filling a store costs none."""

    def __init__(self):
        self.model, self.seconds, self.known = LocalEmbeddings(), 0.0, {}

    def embed_documents(self, texts):
        started = time.perf_counter()
        missing = [text for text in texts if text not in self.known]
        fresh = dict(zip(missing, self.model.embed_documents(missing), strict=True))
        self.seconds += time.perf_counter() - started
        return [fresh.get(text) or self.known[text] for text in texts]

    def embed_query(self, text):
        return self.embed_documents([text])[0]

    def prepare(self, texts):
        self.known = dict(zip(texts, self.model.embed_documents(texts), strict=True))


class Ours:
    def __init__(self, home, url, embeddings):
        from penchant import Penchant

        self.agent = Penchant(home=home, model=url, embeddings=embeddings, environment={})
        self.learn, self.close = self.agent.observe, self.agent.close

    def use_own_embedder(self):
        """As by default. A second agent on one home keeps its vectors in memory."""
        from penchant import Penchant

        self.agent = Penchant(home=self.agent.home, environment={})

    def fill(self, person, subjects):
        evidence = [
            {"id": str(n), "at": 1e9 + n, "source": "statement", "text": sentence(one)}
            | {"claims": [{"subject": one, "stance": "liked", "quote": sentence(one), "start": 7}]}
            for n, one in enumerate(subjects)
        ]
        self.agent.restore({"format": 2, "user": person, "evidence": evidence, "turns": []})
        self.agent.recall(person, sentence(subjects[0]))

    def recall(self, person, text):
        return self.agent.recall(person, text, k=RECALLED).preferences


class Mem0:
    def __init__(self, home, url, embeddings):
        from mem0 import Memory

        self.embeddings = embeddings
        model = {"model": "mem0", "openai_base_url": url, "api_key": "none"}
        self.memory = Memory.from_config(
            {
                "vector_store": {"provider": "chroma", "config": {"path": str(home / "chroma")}},
                "llm": {"provider": "openai", "config": model},
                "embedder": {"provider": "langchain", "config": {"model": embeddings}},
                "history_db_path": str(home / "history.db"),
            }
        )

    def fill(self, person, subjects):
        texts = [*map(sentence, subjects)]
        rows = [
            {"user_id": person, "data": text, "hash": hashlib.md5(text.encode()).hexdigest()}
            for text in texts
        ]
        ids = [f"{person}-{n}" for n in range(len(texts))]
        self.memory.vector_store.insert(self.embeddings.embed_documents(texts), rows, ids)

    def recall(self, person, text):
        return self.memory.search(text, filters={"user_id": person}, top_k=RECALLED)["results"]

    def learn(self, person, text):
        return self.memory.add(text, user_id=person)["results"]

    def close(self):
        pass


class LangMem:
    def __init__(self, home, url, embeddings):
        # Some builds of Python cannot load the extension that the store searches with.
        import pysqlite3 as sqlite3
        from langchain_openai import ChatOpenAI
        from langgraph.store.sqlite import SqliteStore
        from langmem import create_memory_store_manager

        self.db = sqlite3.connect(home / "store.db", check_same_thread=False, isolation_level=None)
        index = {"dims": 384, "embed": embeddings, "fields": ["content.content"]}
        self.store, self.close = SqliteStore(self.db, index=index), self.db.close
        self.store.setup()
        model = ChatOpenAI(model="langmem", base_url=url, api_key="none")
        self.manager = create_memory_store_manager(model, namespace=("{user}",), store=self.store)

    def fill(self, person, subjects):
        from langgraph.store.base import PutOp

        values = ({"kind": "Memory", "content": {"content": sentence(one)}} for one in subjects)
        self.store.batch([PutOp((person,), str(n), value) for n, value in enumerate(values)])

    def recall(self, person, text):
        return self.store.search((person,), query=text, limit=RECALLED)

    def learn(self, person, text):
        messages = {"messages": [{"role": "user", "content": text}]}
        return self.manager.invoke(messages, {"configurable": {"user": person}})


def name_of(number):
    return f"person-{number:05}"


def fill(contender, embeddings, start, stop):
    embeddings.prepare([*SUBJECTS, *map(sentence, SUBJECTS)])
    for number in range(start, stop):
        contender.fill(name_of(number), subjects_of(number))


def measure(contender, embeddings, start, stop):
    """Cold is a person's first call in this process. Every text is new, so nothing is cached."""
    rng, times = random.Random(stop), {}

    def timed(name, call, person, text):
        embeddings.seconds, started = 0.0, time.perf_counter()
        found = call(name_of(person), text)
        whole = time.perf_counter() - started
        times.setdefault(name, []).append(
            [whole - embeddings.seconds, embeddings.seconds, not found]
        )

    def question(person):
        return f"Find me some {rng.choice(subjects_of(person))} for day {rng.randrange(10**6)}"

    def statement():
        return f"I love {rng.choice(SUBJECTS)} number {rng.randrange(10**6)}."

    first, *people = rng.sample(range(start, stop), SAMPLED + 1)
    timed("start", contender.recall, first, question(first))
    timed("start", contender.learn, first, statement())
    for name in ("recall, cold", *["recall, warm"] * 3):
        for person in people:
            timed(name, contender.recall, person, question(person))
    for person in people:
        timed("learn", contender.learn, person, statement())
        timed("recall after learning", contender.recall, person, question(person))
    if isinstance(contender, Ours):
        contender.use_own_embedder()
        for person in people:
            timed("start", contender.recall, person, question(person))
    for person in people * 3:
        timed(AS_SEEN, contender.recall, person, question(person))
    times[AS_SEEN] = [[rest + embedding, 0, empty] for rest, embedding, empty in times[AS_SEEN]]
    del times["start"]
    print(json.dumps(times))


if __name__ == "__main__":
    name, step, home, url, start, stop = sys.argv[1:]
    Path(home).mkdir(exist_ok=True)
    embeddings = Timed()
    contender = {"penchant": Ours, "mem0": Mem0, "langmem": LangMem}[name](
        Path(home), url, embeddings
    )
    {"fill": fill, "measure": measure}[step](contender, embeddings, int(start), int(stop))
    contender.close()
