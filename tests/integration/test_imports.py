"""`penchant import`, and the library call behind it."""

import json
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from penchant import InvalidInputError, Penchant
from penchant.apps.catalogue import read_catalogue
from penchant.runtime import imports

PEERS = Path(__file__).parents[1] / "peers"
FILMS = "id,title,genre\n1,Alien,horror\n2,Up,family\n3,Saw,horror\n4,Coco,family\n5,Heat,crime\n"


@pytest.fixture
def run(cli, tmp_path, home):
    def command(sort, content, *more, name="history", **expected):
        (path := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return cli("import", sort, path, "--home", home, *more, **expected)

    return command


@pytest.fixture
def held(home):
    def texts(user="ana"):
        with Penchant(home=home) as agent:
            return [one.text for one in agent.preferences(user)]

    return texts


def lines(*messages):
    fields = "user", "role", "content", "at"
    return "\n".join(json.dumps(dict(zip(fields, one, strict=True))) for one in messages)


def test_chats_are_read_in_order_of_time_with_their_questions(run, held, home):
    chats = lines(
        ("ana", "user", "We've moved to Bristol", "2024-06-01T10:00:00Z"),
        ("ana", "assistant", "Do you have any allergies?", "2024-01-01"),
        ("bo", "user", [{"type": "text", "text": "I love jazz."}], 1_700_000_000),
        ("ana", "user", "Just sesame", "2024-01-01"),
        ("ana", "system", "I hate opera.", "2024-01-02"),
        ("ana", "user", "I live in Leeds.", "2024-02-01 09:00"),
        ("ana", "user", "I love cats.", "03/04/2024"),
    )
    said = run("chats", f"\ufeff{chats}\r\n\r\n{{broken\n[]", stream="err")
    assert all(f"Not taken, line {number}:" in said for number in (7, 9, 10))
    assert (held(), held("bo")) == (
        ["must never have sesame", "We've moved to Bristol"],
        ["prefers jazz"],
    )
    with Penchant(home=home) as agent:
        before = agent.export("ana")
        assert agent.history("ana")[0].at.date() == date(2024, 1, 1)
        assert "Took 0, had 4 already, and refused 1" in run("chats", chats)
        assert agent.export("ana") == before


def test_a_second_run_brings_back_nothing_that_was_forgotten(run, held, home):
    texts = "I love jazz.", "I love opera.", "I love sushi.", "Forget that I love jazz."
    chats = lines(*(("ana", "user", text, f"2024-01-0{day}") for day, text in enumerate(texts, 1)))
    run("chats", chats)
    with Penchant(home=home) as agent:
        agent.forget("ana", next(p.id for p in agent.preferences("ana") if p.value == "opera"))
        run("chats", chats)
        assert held() == ["prefers sushi"]
        agent.forget("ana")
    assert "Took 4," in run("chats", chats)


def test_chatgpts_export_counts_the_branch_that_was_kept(cli, held, tmp_path, home):
    def node(parent, role, text):
        message = {"author": {"role": role}, "content": {"parts": [{"asset": 1}, text]}}
        return {"parent": parent, "message": message | {"create_time": None}}

    nodes = {
        "root": {"parent": None, "message": None},
        "a": node("root", "assistant", "I adore cruises. What music do you like?"),
        "kept": node("a", "user", "I love jazz."),
        "edited": node("a", "user", "I love opera."),
    }
    export = [{"create_time": 1.7e9, "current_node": "kept", "mapping": nodes}]
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("conversations.json", json.dumps(export))
    assert "--user" in cli("import", "chats", path, "--home", home, code=1)
    cli("import", "chats", path, "--home", home, "--user", "ana")
    assert held() == ["prefers jazz"]


@pytest.mark.parametrize(
    ("sort", "table"),
    [
        ("ratings", "userId;Item;Stars;Date\r\nana;1;1,5;2024-01-01\r\nana;up;5;2024-01-02\r\n"),
        ("picks", "user,item,shown\n" + "ana,2,1|2|5\n" * 3),
        ("picks", "user,item,at\n" + "".join(f"ana,2,2024-01-0{day}\n" for day in (1, 2, 3))),
    ],
)
def test_ratings_and_picks_carry_to_items_that_were_not_seen(run, tmp_path, home, sort, table):
    (films := tmp_path / "films.csv").write_text(FILMS)
    assert "refused 0" in run(sort, table, "--catalogue", films)
    assert "Took 0," in run(sort, table, "--catalogue", films)
    with Penchant(home=home) as agent:
        ranked = agent.rank("ana", "A film for tonight", read_catalogue(films)[2:])
    assert ranked[0].option.label == "Coco" and ranked[0].because


def test_plain_labels_are_rated_with_no_catalogue(run, home):
    run("ratings", "user,item,rating\nana,Alien,1\nana,Up,9\nana,Heat,5\n", "--scale", "0-10")
    with Penchant(home=home) as agent:
        ranked = agent.rank("ana", "A film for tonight", ["Alien", "Heat", "Up"])
    assert [one.option.label for one in ranked] == ["Up", "Heat", "Alien"]


def test_bad_rows_are_named_and_the_rest_are_taken(run, tmp_path):
    (films := tmp_path / "films.csv").write_text(FILMS)
    rows = (
        "ana,9,4,",
        "ana,1,good,",
        ",1,4,",
        "ana,1,99,",
        "ana,1,4,20240131",
        "ana,1,4,,x",
        "ana,1,4,",
    )
    said = run(
        "ratings", "\n".join(["user,item,rating,at", *rows]), "--catalogue", films, stream="err"
    )
    assert [f"line {number}:" in said for number in range(2, 9)] == [True] * 6 + [False]


@pytest.mark.parametrize(
    ("sort", "content", "cause"),
    [
        (
            "ratings",
            "user,item,rating\n" + "".join(f"ana,{n},{n}\n" for n in range(1, 11)),
            "scale",
        ),
        ("ratings", "user,item,rating\nana,Up,5\n".encode("utf-16"), "UTF-8"),
        ("ratings", 'user,item,rating\nana,Up,5\nana,"Heat,4\n', "quotes"),
        ("picks", "who,what\nana,Up\n", "header"),
        ("mem0", '[{"memory": "Loves jazz", "user_id": "ana"}, {"mem', "cut off"),
    ],
)
def test_a_bad_file_is_refused_whole(run, home, sort, content, cause):
    assert cause in run(sort, content, code=1)
    with Penchant(home=home) as agent:
        assert agent.history("ana") == []


@pytest.mark.parametrize("peer", ["mem0", "langmem"])
def test_what_the_other_libraries_write(run, held, home, peer):
    assert "refused 0" in run(peer, (PEERS / f"{peer}.json").read_bytes())
    assert "must never have peanuts" in held() and "peanuts" not in str(held("bo"))
    with Penchant(home=home) as agent:
        assert agent.rank("ana", "Some music", ["opera", "jazz"])[0].option.label == "jazz"


def test_a_namespace_is_never_guessed_at(run, held):
    item = json.dumps([{"namespace": ["chat", "ana", "facts"], "value": {"content": "Loves jazz"}}])
    assert "--pattern" in run("langmem", item, code=1)
    run("langmem", item, "--pattern", "chat/{user}/facts")
    assert held() == ["noted: Loves jazz"]


@pytest.mark.parametrize("back_end", ["embedded", "redis"])
def test_an_import_resumes(request, home, monkeypatch, back_end):
    monkeypatch.setattr(imports, "BATCH", 4)
    rows = [{"type": "pick", "user": "ana", "item": "tea", "at": 1.7e9 + n} for n in range(10)]
    settings = request.getfixturevalue("shared") if back_end == "redis" else {"home": home}
    with Penchant(**settings) as agent:
        with pytest.raises(ZeroDivisionError):
            agent.import_history(rows, on_progress=lambda done, total: 1 / 0)
        done = agent.import_history(rows)
        assert (done.taken, done.repeated, len(agent.history("ana"))) == (6, 4, 10)
        agent.forget("ana")
        assert agent.import_history(rows).taken == 10


@given(st.permutations(range(6)), st.integers(0, 6), st.uuids())
def test_neither_order_nor_overlap_changes_what_is_stored(agent, order, split, user):
    row = {"type": "rating", "user": str(user)}
    rows = [row | {"item": f"film {n}", "rating": 1 + n % 5, "at": 1.7e9 + n} for n in order]
    agent.import_history(rows[:split])
    assert agent.import_history(rows).taken in (0, 6 - split)
    stored = sorted(agent.export(str(user))["evidence"], key=lambda one: one["at"])
    assert [one["offered"] for one in stored] == [f"film {n}" for n in range(6)]


def test_a_dated_call_takes_its_place_in_the_history(agent, user):
    agent.observe(user, "I hate jazz.")
    agent.observe(user, "I love jazz.", at="2020-01-01")
    agent.note(user, "The user lives in Leeds.", at=date(2021, 1, 1))
    for written in ("2021/02/13", "13.02.2021", "2/13/2021", "13 Feb 2021", 1613174400000):
        assert agent.observe(user, "Hello", at=written).at == datetime(2021, 2, 13, tzinfo=UTC)
    turn = agent.record(user, "A drink", options=["tea", "cola"], chosen="tea", at=1.65e9)
    agent.feedback(user, turn.id, accepted=True, at=datetime(2023, 1, 1, tzinfo=UTC))
    assert [one.at.year for one in agent.history(user)][:3] == [2020, 2021, 2023]
    assert "dislikes jazz" in [one.text for one in agent.preferences(user)]
    for bad in ("soon", "March", "1/2/2021", "2999-01-01", True, float("nan")):
        with pytest.raises(InvalidInputError, match="time"):
            agent.observe(user, "I love opera.", at=bad)
