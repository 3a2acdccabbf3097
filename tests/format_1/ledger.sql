BEGIN TRANSACTION;
CREATE TABLE erasures (count INTEGER NOT NULL);
INSERT INTO "erasures" VALUES(0);
CREATE TABLE evidence (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (person, id)
);
INSERT INTO "evidence" VALUES(1,'d8afa6182f8540c9ade35f41557f481b','18062b311b2c48a898c27bed39731197','{"id":"18062b311b2c48a898c27bed39731197","at":1798787168.2121756,"source":"statement","text":"I''m allergic to peanuts.","claims":[{"subject":"peanuts","stance":"hard_limit","quote":"I''m allergic to peanuts.","start":16}]}');
INSERT INTO "evidence" VALUES(2,'d8afa6182f8540c9ade35f41557f481b','6c9334fd4868476381697fec9431012e','{"id":"6c9334fd4868476381697fec9431012e","at":1798787170.2907698,"source":"statement","text":"I prefer tea when I am ill.","claims":[{"subject":"tea","stance":"favourite","quote":"I prefer tea when I am ill.","start":9,"when":"when I am ill"}]}');
INSERT INTO "evidence" VALUES(3,'d8afa6182f8540c9ade35f41557f481b','6f9b27a4d0274985a8fafd5cea11f849','{"id":"6f9b27a4d0274985a8fafd5cea11f849","at":1798787170.3289866,"source":"statement","text":"Just for today I''ll have cola.","one_off":true}');
INSERT INTO "evidence" VALUES(4,'d8afa6182f8540c9ade35f41557f481b','1549091b3131430a864006337d8849f0','{"id":"1549091b3131430a864006337d8849f0","at":1798787170.347769,"source":"setting","text":"wants at most 50 (price)","claims":[{"subject":"50","stance":"at_most","quote":"wants at most 50 (price)","start":14,"attribute":"price","number":50.0}]}');
INSERT INTO "evidence" VALUES(5,'d8afa6182f8540c9ade35f41557f481b','8924a5b5af9f40d4a0f09fbb983ffa65/1','{"id":"8924a5b5af9f40d4a0f09fbb983ffa65/1","at":1798787170.4606247,"source":"answer","text":"Blue, never red.","claims":[{"subject":"Blue","stance":"favourite","quote":"Blue, never red.","sure":0.82,"value":[["category","bag","colour",""],"blue"]},{"subject":"red","stance":"disliked","quote":"Blue, never red.","start":12,"sure":0.93,"value":[["category","bag","colour",""],"red"]}],"turn_id":"8924a5b5af9f40d4a0f09fbb983ffa65","occasion":{"request":"I need a bag","options":[{"label":"bag 0","id":"0","kind":"bag","attributes":{"colour":"red","price":40,"lined":false,"extras":["strap"]}},{"label":"bag 1","id":"1","kind":"bag","attributes":{"colour":"blue","price":45.5,"lined":true,"extras":["strap"]}}],"context":"for: work"},"offered":"0","confirms":"peanuts"}');
INSERT INTO "evidence" VALUES(6,'d8afa6182f8540c9ade35f41557f481b','356d36465c214ba589f36e381e85a7d6','{"id":"356d36465c214ba589f36e381e85a7d6","at":1798787170.4833627,"source":"thumb","turn_id":"8924a5b5af9f40d4a0f09fbb983ffa65","occasion":{"request":"I need a bag","options":[{"label":"bag 0","id":"0","kind":"bag","attributes":{"colour":"red","price":40,"lined":false,"extras":["strap"]}},{"label":"bag 1","id":"1","kind":"bag","attributes":{"colour":"blue","price":45.5,"lined":true,"extras":["strap"]}}],"context":"for: work"},"offered":"1","accepted":true}');
INSERT INTO "evidence" VALUES(7,'d8afa6182f8540c9ade35f41557f481b','469df1857d49411daa15436eac15f4a5','{"id":"469df1857d49411daa15436eac15f4a5","at":1798787170.530597,"source":"words","text":"No, window from now on","claims":[{"subject":"window","stance":"favourite","quote":"No, window from now on","start":4,"sure":0.87,"value":[["label","","",""],"window"]}],"change":true,"turn_id":"ecdaa34ef4ec40238febeb95fbfbb058","occasion":{"request":"Pick a seat","options":[{"label":"aisle","id":"aisle"},{"label":"window","id":"window"}]},"offered":"window","accepted":true}');
CREATE TABLE people (
    key TEXT PRIMARY KEY, namespace TEXT NOT NULL, user TEXT NOT NULL, UNIQUE (namespace, user)
);
INSERT INTO "people" VALUES('d8afa6182f8540c9ade35f41557f481b','default','ana');
CREATE TABLE threads (id TEXT PRIMARY KEY, person TEXT NOT NULL, at REAL NOT NULL);
CREATE TABLE turns (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, at REAL NOT NULL, conversation TEXT, body TEXT NOT NULL, UNIQUE (person, id)
);
INSERT INTO "turns" VALUES('d8afa6182f8540c9ade35f41557f481b','8924a5b5af9f40d4a0f09fbb983ffa65',1.79878717035918593404e+09,NULL,'{"id":"8924a5b5af9f40d4a0f09fbb983ffa65","at":1798787170.359186,"occasion":{"request":"I need a bag","options":[{"label":"bag 0","id":"0","kind":"bag","attributes":{"colour":"red","price":40,"lined":false,"extras":["strap"]}},{"label":"bag 1","id":"1","kind":"bag","attributes":{"colour":"blue","price":45.5,"lined":true,"extras":["strap"]}}],"context":"for: work"},"status":"done","asked":[{"question":{"id":"8924a5b5af9f40d4a0f09fbb983ffa65/1","text":"You told me: \"I''m allergic to peanuts.\" Is bag 0 all right for you?","attribute":null,"choices":["bag 0"]},"listed":[[["item","","",""],"bag 0\nnot lined\nred\nstrap"]],"option_ids":["0"],"confirms":"peanuts"}],"choice":"1","confidence":1.0,"because":["8924a5b5af9f40d4a0f09fbb983ffa65/1","1549091b3131430a864006337d8849f0"],"unchecked":["18062b311b2c48a898c27bed39731197"]}');
INSERT INTO "turns" VALUES('d8afa6182f8540c9ade35f41557f481b','ecdaa34ef4ec40238febeb95fbfbb058',1.79878717048746728903e+09,NULL,'{"id":"ecdaa34ef4ec40238febeb95fbfbb058","at":1798787170.4874673,"occasion":{"request":"Pick a seat","options":[{"label":"aisle","id":"aisle"},{"label":"window","id":"window"}]},"status":"done","choice":"window","confidence":0.54}');
CREATE INDEX evidence_in_order ON evidence (person, version);
CREATE INDEX turns_in_order ON turns (person, conversation, at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('evidence',7);
COMMIT;
PRAGMA user_version = 1;
