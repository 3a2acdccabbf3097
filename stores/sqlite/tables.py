"""The tables of the ledger in SQLite.

When SQLite moves rows between pages, it leaves copies that only a rewrite of the whole file would
remove. So every word and id of a person's is in `bodies`, whose rows never move: they are only
appended, and emptied in place. The other tables hold hashes, and the id of a `body`.
"""

import hashlib
import sqlite3

BODY = "coalesce((SELECT text FROM bodies WHERE bodies.id = body), '')"
"""In a query, the text of a row's body."""
LISTED = "(SELECT value FROM json_each(?))"
EMPTIED = "".join(
    f"CREATE TRIGGER {table}_emptied AFTER DELETE ON {table} "
    "BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;\n"
    for table in ("people", "evidence", "turns", "unread", "briefs", "words")
)

MIGRATIONS = (
    """
CREATE TABLE people (
    key TEXT PRIMARY KEY, namespace TEXT NOT NULL, user TEXT NOT NULL, UNIQUE (namespace, user)
);
CREATE TABLE evidence (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (person, id)
);
CREATE INDEX evidence_in_order ON evidence (person, version);
CREATE TABLE turns (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, at REAL NOT NULL, conversation TEXT, body TEXT NOT NULL, UNIQUE (person, id)
);
CREATE INDEX turns_in_order ON turns (person, conversation, at);
CREATE TABLE threads (id TEXT PRIMARY KEY, person TEXT NOT NULL, at REAL NOT NULL);
CREATE TABLE erasures (count INTEGER NOT NULL);
INSERT INTO erasures VALUES (0);
""",
    """
CREATE TABLE unread (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, at REAL NOT NULL, body TEXT NOT NULL, UNIQUE (person, id)
);
CREATE TABLE orphans (key TEXT PRIMARY KEY, namespace TEXT NOT NULL);
CREATE TABLE votes (
    preference TEXT NOT NULL, person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (preference, person)
) WITHOUT ROWID;
CREATE INDEX votes_by_person ON votes (person);
""",
    f"""
ALTER TABLE turns ADD COLUMN expires REAL;
CREATE INDEX turns_expiring ON turns (expires) WHERE expires IS NOT NULL;
CREATE TABLE briefs (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, body TEXT NOT NULL, expires REAL, UNIQUE (person, id)
);
CREATE INDEX briefs_expiring ON briefs (expires);
CREATE TABLE words (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, body TEXT NOT NULL, expires REAL, PRIMARY KEY (person, id)
) WITHOUT ROWID;
CREATE INDEX words_expiring ON words (expires) WHERE expires IS NOT NULL;
CREATE TABLE marks (
    namespace TEXT NOT NULL, user TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (namespace, user, id)
) WITHOUT ROWID;
CREATE TABLE bodies (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
ALTER TABLE people ADD COLUMN body TEXT;
INSERT INTO bodies SELECT 4 * rowid, user FROM people;
INSERT INTO bodies SELECT 4 * rowid + 1, body FROM evidence;
INSERT INTO bodies SELECT 4 * rowid + 2, body FROM turns;
INSERT INTO bodies SELECT 4 * rowid + 3, body FROM unread;
UPDATE people SET body = 4 * rowid, user = hashed(user);
UPDATE evidence SET body = 4 * rowid + 1;
UPDATE turns SET body = 4 * rowid + 2, conversation = hashed(conversation);
UPDATE unread SET body = 4 * rowid + 3;
-- The count when the file was last rewritten. It is null while moved rows may have left words.
ALTER TABLE erasures ADD COLUMN compacted INTEGER;
UPDATE erasures SET compacted = 0 WHERE count = 0 AND NOT EXISTS (SELECT 1 FROM bodies);
{EMPTIED}""",
)
"""The script at each index takes a store of that format to the next."""


def migrate(db: sqlite3.Connection, version: int) -> None:
    db.create_function("hashed", 1, hashed)
    steps = "".join(MIGRATIONS[version:])
    db.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;")


def hashed(name: str | None) -> bytes | None:
    return None if name is None else hashlib.sha256(name.encode()).digest()[:16]


def insert(db: sqlite3.Connection, table: str, body: str, **columns: object) -> bool:
    """Add a row with its body, and return True, unless the table has that row already."""
    names, slots = ", ".join(columns), ", ".join("?" * len(columns))
    next_id = "(SELECT coalesce(max(id), 0) + 1 FROM bodies)"
    query = f"INSERT OR IGNORE INTO {table} ({names}, body) VALUES ({slots}, {next_id})"
    if added := db.execute(query, [*columns.values()]).rowcount:
        db.execute("INSERT INTO bodies (text) VALUES (?)", (body,))
    return bool(added)
