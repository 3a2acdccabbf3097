BEGIN TRANSACTION;
CREATE TABLE bodies (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
INSERT INTO "bodies" VALUES(1,'ana');
INSERT INTO "bodies" VALUES(2,'{"id":"a3f42a7bf15244f89537526207e82222","at":1798910836.5694807,"source":"statement","text":"ee3997a08a706219","claims":[{"subject":"peanuts","stance":"hard_limit","quote":"ee3997a08a706219","start":5}],"asked":"Do you have any allergies?"}');
INSERT INTO "bodies" VALUES(3,'Just peanuts');
INSERT INTO "bodies" VALUES(4,'{"id":"2c03a55afbd84b518ec28d264871204a","at":1798910837.6241732,"source":"statement","text":"ec5b213eb77aff3d.","claims":[{"subject":"ec5b213eb77aff3d","stance":"fact","quote":"ec5b213eb77aff3d.","sure":0.99}]}');
INSERT INTO "bodies" VALUES(5,'I live in Leeds');
INSERT INTO "bodies" VALUES(6,'{"id":"02c559d57314466b865746f4bdb08672","at":1798910837.6435742,"source":"statement","text":"f29bb103dda0b8e0.","claims":[{"subject":"f29bb103dda0b8e0","stance":"fact","quote":"f29bb103dda0b8e0.","replaces":["bed47e38e2ef"]}],"change":true}');
INSERT INTO "bodies" VALUES(7,'We''ve moved to Bristol');
INSERT INTO "bodies" VALUES(8,'{"id":"7569d756883d4dc68f5ef9997691408f","at":1798910837.6767597,"source":"statement","text":"f8bc46fa28ffd18b.","claims":[{"subject":"jazz","stance":"favourite","quote":"f8bc46fa28ffd18b.","start":14,"about":"wife"}]}');
INSERT INTO "bodies" VALUES(9,'My wife loves jazz');
INSERT INTO "bodies" VALUES(10,'{"id":"b5f9a7fe88084187a61d3ba9c559b61a","at":1798910837.7070591,"source":"statement","text":"3c9d39512082f8d7.","claims":[{"subject":"wine","stance":"hard_limit","quote":"3c9d39512082f8d7.","start":3,"by_choice":true,"until":3169065599.999999}]}');
INSERT INTO "bodies" VALUES(11,'No wine for me until 3 June 2070');
INSERT INTO "bodies" VALUES(12,'{"id":"262b4006b0c64eb0862bc3399beb2880","at":1798910837.8234198,"source":"statement","text":"aa78a7980c3225fe","claims":[{"subject":"96ba9ebeaddca9e9","stance":"hard_limit","quote":"aa78a7980c3225fe","start":6,"by_choice":true,"part_of":"aa78a7980c3225fe"},{"subject":"aa78a7980c3225fe","stance":"instruction","quote":"aa78a7980c3225fe","sure":0.97}]}');
INSERT INTO "bodies" VALUES(13,'Never force push');
INSERT INTO "bodies" VALUES(14,'force push');
INSERT INTO "bodies" VALUES(15,'{"id":"05d179025fa44866801d725a262a03fa","at":1798910837.8520877,"occasion":{"request":"5cb1af05387f72d5","options":[{"label":"tea","id":"tea","attributes":{"price":3}},{"label":"cola","id":"cola","attributes":{"price":5}}],"candidates":["tea"]},"status":"done","choice":"tea","confidence":1.0,"constraints":{"conditions":[{"said":"03d59b66a43a70f1","attribute":"price","high":3.9999999999999996}]}}');
INSERT INTO "bodies" VALUES(16,'A drink under 4');
INSERT INTO "bodies" VALUES(17,'under 4');
INSERT INTO "bodies" VALUES(18,'{"id":"13c587576185400bb48c154bac6e04b3","at":1798910838.1013322,"occasion":{"request":"287cb179bd00eaee?","options":[]},"status":"done","conversation":"13c587576185400bb48c154bac6e04b3","text":"Lima.","expires":3094910838.0715466}');
INSERT INTO "bodies" VALUES(19,'What is the capital of Peru');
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
INSERT INTO "evidence" VALUES(1,'24738c8d56b741548fc020580ec1179c','a3f42a7bf15244f89537526207e82222','2');
INSERT INTO "evidence" VALUES(2,'24738c8d56b741548fc020580ec1179c','2c03a55afbd84b518ec28d264871204a','4');
INSERT INTO "evidence" VALUES(3,'24738c8d56b741548fc020580ec1179c','02c559d57314466b865746f4bdb08672','6');
INSERT INTO "evidence" VALUES(4,'24738c8d56b741548fc020580ec1179c','7569d756883d4dc68f5ef9997691408f','8');
INSERT INTO "evidence" VALUES(5,'24738c8d56b741548fc020580ec1179c','b5f9a7fe88084187a61d3ba9c559b61a','10');
INSERT INTO "evidence" VALUES(6,'24738c8d56b741548fc020580ec1179c','262b4006b0c64eb0862bc3399beb2880','12');
CREATE TABLE marks (
    namespace TEXT NOT NULL, user TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (namespace, user, id)
) WITHOUT ROWID;
CREATE TABLE orphans (key TEXT PRIMARY KEY, namespace TEXT NOT NULL);
CREATE TABLE people (
    key TEXT PRIMARY KEY, namespace TEXT NOT NULL, user TEXT NOT NULL, body TEXT, UNIQUE (namespace, user)
);
INSERT INTO "people" VALUES('24738c8d56b741548fc020580ec1179c','default',X'24D4B96F58DA6D4A8512313BBD02A28E','1');
CREATE TABLE threads (id TEXT PRIMARY KEY, person TEXT NOT NULL, at REAL NOT NULL);
CREATE TABLE turns (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, at REAL NOT NULL, conversation TEXT, body TEXT NOT NULL, expires REAL, UNIQUE (person, id)
);
INSERT INTO "turns" VALUES('24738c8d56b741548fc020580ec1179c','05d179025fa44866801d725a262a03fa',1.79891083785208773619e+09,NULL,'15',NULL);
INSERT INTO "turns" VALUES('24738c8d56b741548fc020580ec1179c','13c587576185400bb48c154bac6e04b3',1.79891083810133218766e+09,X'BD4FFCF28959A2C2084807C0DD905670','18',3.09491083807154655446e+09);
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
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','03d59b66a43a70f1','17',NULL);
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','287cb179bd00eaee','19',3.09491083807154655446e+09);
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','3c9d39512082f8d7','11',NULL);
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','5cb1af05387f72d5','16',NULL);
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','96ba9ebeaddca9e9','14',NULL);
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','aa78a7980c3225fe','13',NULL);
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','ec5b213eb77aff3d','5',NULL);
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','ee3997a08a706219','3',NULL);
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','f29bb103dda0b8e0','7',NULL);
INSERT INTO "words" VALUES('24738c8d56b741548fc020580ec1179c','f8bc46fa28ffd18b','9',NULL);
CREATE INDEX evidence_in_order ON evidence (person, version);
CREATE INDEX turns_in_order ON turns (person, conversation, at);
CREATE INDEX votes_by_person ON votes (person);
CREATE INDEX turns_expiring ON turns (expires) WHERE expires IS NOT NULL;
CREATE INDEX briefs_expiring ON briefs (expires);
CREATE INDEX words_expiring ON words (expires) WHERE expires IS NOT NULL;
CREATE TRIGGER people_emptied AFTER DELETE ON people BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE TRIGGER evidence_emptied AFTER DELETE ON evidence BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE TRIGGER turns_emptied AFTER DELETE ON turns BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE TRIGGER unread_emptied AFTER DELETE ON unread BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE TRIGGER briefs_emptied AFTER DELETE ON briefs BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
CREATE TRIGGER words_emptied AFTER DELETE ON words BEGIN UPDATE bodies SET text = '' WHERE id = old.body; END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('evidence',6);
COMMIT;
PRAGMA user_version = 3;
