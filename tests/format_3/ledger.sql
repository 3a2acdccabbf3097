BEGIN TRANSACTION;
CREATE TABLE bodies (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
INSERT INTO "bodies" VALUES(1,'ana');
INSERT INTO "bodies" VALUES(2,'{"id":"a3f42a7bf15244f89537526207e82222","at":1798910836.5694807,"source":"statement","text":"Just peanuts","claims":[{"subject":"peanuts","stance":"hard_limit","quote":"Just peanuts","start":5}],"asked":"Do you have any allergies?"}');
INSERT INTO "bodies" VALUES(3,'{"id":"2c03a55afbd84b518ec28d264871204a","at":1798910837.6241732,"source":"statement","text":"I live in Leeds.","claims":[{"subject":"I live in Leeds","stance":"fact","quote":"I live in Leeds.","sure":0.99}]}');
INSERT INTO "bodies" VALUES(4,'{"id":"02c559d57314466b865746f4bdb08672","at":1798910837.6435742,"source":"statement","text":"We''ve moved to Bristol.","claims":[{"subject":"We''ve moved to Bristol","stance":"fact","quote":"We''ve moved to Bristol.","replaces":["bed47e38e2ef"]}],"change":true}');
INSERT INTO "bodies" VALUES(5,'{"id":"7569d756883d4dc68f5ef9997691408f","at":1798910837.6767597,"source":"statement","text":"My wife loves jazz.","claims":[{"subject":"jazz","stance":"favourite","quote":"My wife loves jazz.","start":14,"about":"wife"}]}');
INSERT INTO "bodies" VALUES(6,'{"id":"b5f9a7fe88084187a61d3ba9c559b61a","at":1798910837.7070591,"source":"statement","text":"No wine for me until 3 June 2070.","claims":[{"subject":"wine","stance":"hard_limit","quote":"No wine for me until 3 June 2070.","start":3,"by_choice":true,"until":3169065599.999999}]}');
INSERT INTO "bodies" VALUES(7,'{"id":"262b4006b0c64eb0862bc3399beb2880","at":1798910837.8234198,"source":"statement","text":"Never force push","claims":[{"subject":"force push","stance":"hard_limit","quote":"Never force push","start":6,"by_choice":true,"part_of":"Never force push"},{"subject":"Never force push","stance":"instruction","quote":"Never force push","sure":0.97}]}');
INSERT INTO "bodies" VALUES(8,'{"id":"05d179025fa44866801d725a262a03fa","at":1798910837.8520877,"occasion":{"request":"A drink under 4","options":[{"label":"tea","id":"tea","attributes":{"price":3}},{"label":"cola","id":"cola","attributes":{"price":5}}],"candidates":["tea"]},"status":"done","choice":"tea","confidence":1.0,"constraints":{"conditions":[{"said":"under 4","attribute":"price","high":3.9999999999999996}]}}');
INSERT INTO "bodies" VALUES(9,'{"id":"13c587576185400bb48c154bac6e04b3","at":1798910838.1013322,"occasion":{"request":"What is the capital of Peru?","options":[]},"status":"done","conversation":"13c587576185400bb48c154bac6e04b3","text":"Lima.","expires":3094910838.0715466}');
CREATE TABLE briefs (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, body TEXT NOT NULL, expires REAL, UNIQUE (person, id)
);
CREATE TABLE erasures (count INTEGER NOT NULL, compacted INTEGER);
INSERT INTO "erasures" VALUES(0,0);
CREATE TABLE evidence (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (person, id)
);
INSERT INTO "evidence" VALUES(1,'936928bee9c1490d9ab5fdc3891dd3e4','a3f42a7bf15244f89537526207e82222','2');
INSERT INTO "evidence" VALUES(2,'936928bee9c1490d9ab5fdc3891dd3e4','2c03a55afbd84b518ec28d264871204a','3');
INSERT INTO "evidence" VALUES(3,'936928bee9c1490d9ab5fdc3891dd3e4','02c559d57314466b865746f4bdb08672','4');
INSERT INTO "evidence" VALUES(4,'936928bee9c1490d9ab5fdc3891dd3e4','7569d756883d4dc68f5ef9997691408f','5');
INSERT INTO "evidence" VALUES(5,'936928bee9c1490d9ab5fdc3891dd3e4','b5f9a7fe88084187a61d3ba9c559b61a','6');
INSERT INTO "evidence" VALUES(6,'936928bee9c1490d9ab5fdc3891dd3e4','262b4006b0c64eb0862bc3399beb2880','7');
CREATE TABLE marks (
    namespace TEXT NOT NULL, user TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (namespace, user, id)
) WITHOUT ROWID;
CREATE TABLE orphans (key TEXT PRIMARY KEY, namespace TEXT NOT NULL);
CREATE TABLE people (
    key TEXT PRIMARY KEY, namespace TEXT NOT NULL, user TEXT NOT NULL, body TEXT, UNIQUE (namespace, user)
);
INSERT INTO "people" VALUES('936928bee9c1490d9ab5fdc3891dd3e4','default',X'24D4B96F58DA6D4A8512313BBD02A28E','1');
CREATE TABLE threads (id TEXT PRIMARY KEY, person TEXT NOT NULL, at REAL NOT NULL);
CREATE TABLE turns (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, at REAL NOT NULL, conversation TEXT, body TEXT NOT NULL, expires REAL, UNIQUE (person, id)
);
INSERT INTO "turns" VALUES('936928bee9c1490d9ab5fdc3891dd3e4','05d179025fa44866801d725a262a03fa',1.79891083785208773619e+09,NULL,'8',NULL);
INSERT INTO "turns" VALUES('936928bee9c1490d9ab5fdc3891dd3e4','13c587576185400bb48c154bac6e04b3',1.79891083810133218766e+09,X'BD4FFCF28959A2C2084807C0DD905670','9',3.09491083807154655446e+09);
CREATE TABLE unread (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, at REAL NOT NULL, body TEXT NOT NULL, UNIQUE (person, id)
);
CREATE TABLE votes (
    preference TEXT NOT NULL, person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (preference, person)
) WITHOUT ROWID;
CREATE TABLE words (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, body TEXT NOT NULL, expires REAL, PRIMARY KEY (person, id)
) WITHOUT ROWID;
CREATE INDEX words_expiring ON words (expires) WHERE expires IS NOT NULL;
CREATE TRIGGER words_emptied AFTER DELETE ON words BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE INDEX evidence_in_order ON evidence (person, version);
CREATE INDEX turns_in_order ON turns (person, conversation, at);
CREATE INDEX votes_by_person ON votes (person);
CREATE INDEX turns_expiring ON turns (expires) WHERE expires IS NOT NULL;
CREATE INDEX briefs_expiring ON briefs (expires);
CREATE TRIGGER people_emptied AFTER DELETE ON people BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE TRIGGER evidence_emptied AFTER DELETE ON evidence BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE TRIGGER turns_emptied AFTER DELETE ON turns BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE TRIGGER unread_emptied AFTER DELETE ON unread BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE TRIGGER briefs_emptied AFTER DELETE ON briefs BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('evidence',6);
COMMIT;
PRAGMA user_version = 3;
