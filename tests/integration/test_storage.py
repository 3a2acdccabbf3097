"""Durability, isolation, export and erasure, on the real stores."""

import json
import random
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import chromadb
import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from penchant import FormatError, NotFoundError, Penchant
from penchant.language import embedder
from penchant.stores.sqlite.tables import hashed
from penchant.testing import offline_agent

DRINKS = ["espresso", "mint tea", "cola"]


def files_holding(home, needle):
    return [path.name for path in home.rglob("*") if path.is_file() and needle in path.read_bytes()]


def indexed(home):
    settings = chromadb.Settings(anonymized_telemetry=False)
    with chromadb.PersistentClient(next(home.rglob("chroma.sqlite3")).parent, settings) as client:
        return client.get_collection("preferences").get(include=["embeddings", "documents"])


@pytest.mark.parametrize(
    ("one", "other"), [("u1", "u10"), ("a:b", "a*"), ("José", "Jose"), ("a%", "A%")]
)
def test_nothing_crosses_between_people(agent, one, other):
    wants = {one: "cola", other: "mint tea"}
    for _ in range(25):
        for user, wanted in wants.items():
            turn = agent.request(user, "A drink", options=DRINKS, max_questions=0)
            agent.feedback(user, turn.id, preferred=wanted, event_id=turn.id)
    for user, wanted in wants.items():
        assert [(p.value, len(p.evidence)) for p in agent.preferences(user)] == [(wanted, 25)]
    paused = agent.request(one, "Pick a seat", options=["aisle", "window"])
    for borrow in (agent.answer, agent.feedback):
        with pytest.raises(NotFoundError):
            borrow(other, paused.id, "aisle")
    assert agent.turn(one, paused.id).status == "asking"


def test_nothing_crosses_between_namespaces(home):
    with Penchant(home=home, namespace="shop") as shop, Penchant(home=home) as other:
        shop.observe("ana", "I love jazz.")
        assert other.preferences("ana") == []
        other.forget("ana")
        assert len(shop.preferences("ana")) == 1


def test_a_question_is_answered_in_another_process(home, spawn):
    asker = spawn("""print(agent.request("ana", "A notebook", options=["Lined", "Dotted"]).id)""")
    turn_id = asker.communicate()[0].strip()
    with Penchant(home=home) as agent:
        first, second = (agent.answer("ana", turn_id, "Dotted") for _ in range(2))
        assert first == second
        assert first.choice.label == "Dotted"
        assert len(agent.history("ana")) == 1


def test_a_write_that_returned_survives_a_kill(home, spawn):
    writer = spawn("""
        print(agent.request("ana", "A notebook", options=["lined", "dotted"]).id)
        for number in range(100_000):
            agent.set_preference("ana", f"thing {number}", stance="liked")
            print(number)
    """)
    turn_id = writer.stdout.readline().strip()
    for _ in range(40):
        writer.stdout.readline()
    writer.send_signal(signal.SIGKILL)
    returned = 40 + len(writer.stdout.readlines())
    with Penchant(home=home) as agent:
        assert len(agent.preferences("ana")) in (returned, returned + 1)
        assert agent.answer("ana", turn_id, "dotted").status == "done"


def test_processes_share_one_home(home, spawn):
    code = """
        import os
        agent.observe("warm-up", "I love jazz.")
        print("ready"), input()
        agent.observe("ana", "I love olives.", event_id="once")
        agent.observe("ana", os.environ["SAID"])
        for number in range(20):
            agent.set_preference(f"user {number}", os.environ["SAID"], stance="liked")
    """
    workers = [spawn(code, SAID=said) for said in ("I hate wool.", "I prefer trains.")]
    for worker in workers:
        worker.stdout.readline()
    for worker in workers:
        print(file=worker.stdin, flush=True)
    assert [worker.wait() for worker in workers] == [0, 0]
    with Penchant(home=home) as agent:
        quotes = sorted(one.quote for one in agent.history("ana"))
        assert quotes == ["I hate wool.", "I love olives.", "I prefer trains."]
        assert all(len(agent.preferences(f"user {number}")) == 2 for number in range(20))


def test_forget_leaves_nothing_in_any_file_or_cache(home):
    gone = "zebedee-7731"
    with Penchant(home=home) as agent, Penchant(home=home) as other_worker:
        agent.observe("bo", "I love jazz.")
        for number in range(250):
            agent.set_preference(gone, f"QUOKKA {number}", stance="liked")
            agent.request(f"bystander {number}", "Pick one", options=["this"], max_questions=0)
        agent.observe(gone, "I love parcels labelled QUOKKA-551.")
        paused = agent.request(gone, "A QUOKKA notebook", options=["lined", "dotted"])
        assert paused.question
        assert len(other_worker.preferences(gone)) > 250
        assert files_holding(home, b"QUOKKA")

        agent.forget(gone)

        assert files_holding(home, b"QUOKKA") == files_holding(home, gone.encode()) == []
        assert other_worker.preferences(gone) == other_worker.history(gone) == []
        with pytest.raises(NotFoundError):
            other_worker.answer(gone, paused.id, "dotted")
        assert [one.value for one in other_worker.preferences("bo")] == ["jazz"]


def test_no_moved_row_keeps_a_copy_of_anyones_words(home):
    rng, people = random.Random(0), [f"person-{number:03}-" for number in range(150)]

    def copies(words):
        # A process that opened SQLite's files itself would lose its locks on them.
        return subprocess.check_output(["cat", *home.glob("ledger.*")]).count(words.encode())

    for _ in range(2):
        with offline_agent(home, {}) as agent:
            for user in rng.choices(people, k=400):
                words = f"{user} {'and so on ' * rng.choice([1, 20, 150, 600])}"
                agent.record(user, words, output="Done.")
            for user in rng.sample(people, 40):
                agent.forget(user)
                assert copies(user) == 0
                people.remove(user)
            held = [user for user in people if agent.export(user)["turns"]]
            assert len(held) > 50 and all(map(copies, held[:5]))


def test_the_hash_of_a_forgotten_id_leaves_the_ledger_by_the_next_close(home):
    with offline_agent(home, {}) as agent:
        for number in range(300):
            agent.set_preference(str(number), "tea", stance="liked")
        for number in range(0, 300, 3):
            agent.forget(str(number))
    stored = (home / "ledger.sqlite3").read_bytes()
    assert [hashed(str(number)) in stored for number in range(300)] == [False, True, True] * 100


def test_a_forgotten_sentence_leaves_whichever_field_repeats_it(home):
    said = "Quokkas are my favourite animals."
    with offline_agent(home, {said: {"Quokkas": "favourite"}}) as agent:
        (quokkas,) = agent.observe("ana", said).new
        turn = agent.record("ana", "Write my profile", output="Hello.")
        agent.feedback("ana", turn.id, plan=["Greet", f"Say: {said}"])
        agent.forget("ana", quokkas.id)
        assert "Quokka" not in json.dumps(agent.export("ana"))
        assert any("Greet; Say" in one.text for one in agent.preferences("ana"))


def test_forget_clears_a_checkpoint_that_a_killed_process_left(home, spawn):
    killed = spawn("""
        import os
        type(agent.graph.checkpointer).delete_thread = lambda *_: os._exit(9)
        agent.request("zebedee", "Pick one", options=["this"])
    """)
    assert killed.wait() == 9
    with Penchant(home=home) as agent:
        paused = agent.request("bo", "A drink", options=DRINKS)
        agent.forget("zebedee")
        assert files_holding(home, b"zebedee") == []
        assert agent.answer("bo", paused.id, "cola").status == "done"


def test_forgotten_vectors_leave_the_folder_by_the_next_close(home):
    with Penchant(home=home) as agent:
        agent.set_preference("ana", "opera", stance="liked")
    vector = np.asarray(indexed(home)["embeddings"][0], np.float32).tobytes()[:64]
    assert files_holding(home, vector)
    with Penchant(home=home) as agent:
        agent.set_preference("bo", "cricket", stance="liked")
        agent.forget("ana")
    assert files_holding(home, vector) == []
    assert set(indexed(home)["documents"]) == {None}


@pytest.mark.parametrize("vectors", [3, 1200])
def test_the_index_holds_no_stray_memory(home, spawn, vectors):
    code = f"""
        claims = [dict(subject=str(n), quote=str(n), stance="liked") for n in range({vectors})]
        said = dict(id="a", at=1, source="statement", claims=claims)
        agent.restore(dict(format=1, user="ana", evidence=[said], turns=[]))
        agent.preferences("ana")
        agent.close()
    """
    # glibc then fills fresh memory with "Z".
    assert spawn(code, MALLOC_PERTURB_="165").wait() == 0
    assert files_holding(home / "vectors", b"Z" * 16) == []
    assert len(indexed(home)["ids"]) == vectors


def test_forgetting_one_preference_keeps_the_others(home):
    with Penchant(home=home) as agent:
        agent.observe("ana", "I love liquorice.")
        agent.observe("ana", "I adore jazz, but I hate liquorice.")
        turn = agent.request("ana", "A drink", options=DRINKS)
        agent.answer("ana", turn.id, "cola")
        ids = {one.value: one.id for one in agent.preferences("ana")}
        agent.forget("ana", ids["liquorice"])
        assert files_holding(home, b"liquorice") == []
        assert {one.value: one.id for one in agent.preferences("ana")} == {
            v: ids[v] for v in ("jazz", "cola")
        }
        agent.forget("ana", ids["cola"])
        assert agent.request("ana", "A drink", options=DRINKS).question
        with pytest.raises(NotFoundError):
            agent.forget("ana", ids["cola"])


def test_forgetting_a_limit_erases_the_questions_that_quoted_it(home):
    with Penchant(home=home) as agent:
        (limit,) = agent.observe("ana", "I never eat pork.").new
        answered = agent.request("ana", "Breakfast", options=["sausage roll"])
        agent.answer("ana", answered.id, "No")
        assert agent.request("ana", "Lunch", options=["full english"]).question
        agent.forget("ana", limit.id)
        assert files_holding(home, b"pork") == []
        assert agent.request("ana", "Breakfast", options=["sausage roll"]).status == "done"


def test_the_index_saves_embedding_again(home, monkeypatch):
    with Penchant(home=home) as agent:
        agent.observe("ana", "I love jazz.")
    monkeypatch.setattr(embedder, "_minilm", None)
    with Penchant(home=home) as agent:
        assert len(agent.preferences("ana")) == 1


@pytest.mark.parametrize("size", [384, 32])
def test_another_embedding_model_rebuilds_the_index(home, size):
    with Penchant(home=home) as agent:
        agent.set_preference("ana", "cola", stance="favourite")
        before = agent.preferences("ana")
    old = indexed(home)["embeddings"]
    with Penchant(home=home, embeddings=DeterministicFakeEmbedding(size=size)) as agent:
        assert agent.preferences("ana") == before
        assert agent.request("ana", "A drink", options=DRINKS).choice.label == "cola"
    new = indexed(home)["embeddings"]
    assert new.shape == (len(old), size)
    assert not np.allclose(sorted(new[:, 0]), sorted(old[:, 0]))


def test_a_damaged_index_is_thrown_away(home):
    with Penchant(home=home) as agent:
        agent.observe("ana", "I love jazz.")
    next(home.rglob("chroma.sqlite3")).write_bytes(b"not a database" * 100)
    with Penchant(home=home) as agent:
        assert len(agent.preferences("ana")) == 1
    assert len(indexed(home)["ids"]) > 0


def test_export_and_restore_move_a_person_whole(agent, user, home, teach):
    teach("A drink", DRINKS, "cola", times=2)
    agent.observe(user, "I'm allergic to peanuts.")
    turn = agent.request(user, "A drink", options=DRINKS)
    data = json.loads(json.dumps(agent.export(user)))
    with Penchant(home=home) as other:
        assert other.restore(data) == other.restore(data) == user
        assert other.export(user) == data
        assert other.history(user) == agent.history(user)
        assert other.turn(user, turn.id) == turn


@pytest.mark.parametrize(
    ("version", "held"),
    [
        (1, {"wants at most 50 (price)"}),
        (2, {"Keep it under 80 words", 'Open with "Hi".', "Steps: Give the news; Stop"}),
        (3, {"We've moved to Bristol", "for their wife: prefers jazz", "Never force push"}),
    ],
)
def test_each_formats_store_and_export_open_whole(home, version, held):
    fixtures = Path(__file__).parents[1] / f"format_{version}"
    data = json.loads((fixtures / "export.json").read_text())
    home.mkdir()
    with closing(sqlite3.connect(home / "ledger.sqlite3")) as db:
        db.executescript((fixtures / "ledger.sql").read_text())
    with Penchant(home=home) as stored, Penchant(home=home / "restored") as restored:
        restored.restore(data)
        for agent in (stored, restored):
            assert agent.export("ana") == data | {"format": 3}
            texts = {one.text for one in agent.preferences("ana")}
            assert {"must never have peanuts", *held} <= texts
            agent.forget("ana", agent.preferences("ana")[0].id)
        stored.forget("ana")
        assert b"peanuts" not in subprocess.check_output(["cat", *home.glob("ledger.*")])


def test_a_newer_store_is_refused_untouched(home):
    with Penchant(home=home) as agent:
        agent.set_preference("ana", "cola", stance="liked")
    with closing(sqlite3.connect(home / "ledger.sqlite3")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home / "ledger.sqlite3").read_bytes()
    with pytest.raises(FormatError, match="Upgrade"):
        Penchant(home=home)
    assert (home / "ledger.sqlite3").read_bytes() == before


def test_storage_grows_in_a_line(home):
    sizes = []
    for _ in range(2):
        with Penchant(home=home) as agent:
            for _ in range(50):
                agent.say("ana", "Get me a drink", conversation="c", options=DRINKS)
                agent.say("ana", "Yes, cola", conversation="c")
        sizes.append(sum(path.stat().st_size for path in home.glob("*.sqlite3")))
    assert sizes[0] < sizes[1] < 2 * sizes[0]
    with closing(sqlite3.connect(home / "checkpoints.sqlite3")) as db:
        assert db.execute("SELECT count(*) FROM checkpoints").fetchone() == (0,)


def test_recall_sees_each_write_at_once_whoever_made_it(tmp_path):
    with Penchant(home=tmp_path) as one, Penchant(home=tmp_path) as other:

        def recalled():
            first, again = (one.recall("ana", "Play some jazz") for _ in range(2))
            assert first == again
            return first.prompt

        assert recalled() == ""
        one.set_preference("ana", "jazz", stance="liked")
        assert "likes jazz" in recalled()
        one.set_preference("ana", "jazz", stance="disliked")
        assert "dislikes jazz" in recalled()
        other.edit_rubric("ana", add="Use at most 50 words.")
        assert "50 words" in recalled()
        one.edit_rubric("ana", remove="Use at most 50 words.")
        assert "50 words" not in recalled()
        other.forget("ana")
        assert recalled() == ""
