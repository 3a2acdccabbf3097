"""The tables of the ledger in SQLite."""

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
    """
ALTER TABLE turns ADD COLUMN expires REAL;
CREATE INDEX turns_expiring ON turns (expires) WHERE expires IS NOT NULL;
CREATE TABLE briefs (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, body TEXT NOT NULL, expires REAL, UNIQUE (person, id)
);
CREATE INDEX briefs_expiring ON briefs (expires);
CREATE TABLE marks (
    namespace TEXT NOT NULL, user TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (namespace, user, id)
) WITHOUT ROWID;
""",
)
"""The script at each index takes a store of that format to the next."""
