BEGIN TRANSACTION;
CREATE TABLE erasures (count INTEGER NOT NULL);
INSERT INTO "erasures" VALUES(0);
CREATE TABLE evidence (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (person, id)
);
INSERT INTO "evidence" VALUES(1,'89d687a8bb0c43e8b64cba5f43ef94d6','ee572b05361149739457dff1982b4300','{"id":"ee572b05361149739457dff1982b4300","at":1798870321.7639155,"source":"statement","text":"I''m allergic to peanuts.","claims":[{"subject":"peanuts","stance":"hard_limit","quote":"I''m allergic to peanuts.","start":16}]}');
INSERT INTO "evidence" VALUES(2,'89d687a8bb0c43e8b64cba5f43ef94d6','5722ff85c36749deb5fa343482ba7d34','{"id":"5722ff85c36749deb5fa343482ba7d34","at":1798870326.8727577,"source":"statement","text":"I love jazz.","claims":[{"subject":"jazz","stance":"favourite","quote":"I love jazz.","start":7}]}');
INSERT INTO "evidence" VALUES(3,'89d687a8bb0c43e8b64cba5f43ef94d6','9f63b8ebb4424614a5629b5a6fb7879d/1','{"id":"9f63b8ebb4424614a5629b5a6fb7879d/1","at":1798870327.108545,"source":"answer","text":"Olive, please.","claims":[{"subject":"Olive","stance":"favourite","quote":"Olive, please.","sure":0.99,"value":[["category","bag","colour",""],"olive"],"lasting":false}],"turn_id":"9f63b8ebb4424614a5629b5a6fb7879d","occasion":{"request":"I need a bag","options":[{"label":"Fell","id":"Fell","kind":"bag","attributes":{"colour":"red","price":80,"extras":["strap"]}},{"label":"Dale","id":"Dale","kind":"bag","attributes":{"colour":"olive","price":95,"extras":["strap"]}}]},"listed":[[["category","bag","colour",""],"red"],[["category","bag","colour",""],"olive"]]}');
INSERT INTO "evidence" VALUES(4,'89d687a8bb0c43e8b64cba5f43ef94d6','429b88648fd148c68a6d513f7dfb7c69','{"id":"429b88648fd148c68a6d513f7dfb7c69","at":1798870327.1599748,"source":"thumb","turn_id":"9f63b8ebb4424614a5629b5a6fb7879d","occasion":{"request":"I need a bag","options":[{"label":"Fell","id":"Fell","kind":"bag","attributes":{"colour":"red","price":80,"extras":["strap"]}},{"label":"Dale","id":"Dale","kind":"bag","attributes":{"colour":"olive","price":95,"extras":["strap"]}}]},"offered":"Dale","accepted":true}');
INSERT INTO "evidence" VALUES(5,'89d687a8bb0c43e8b64cba5f43ef94d6','99bb105d09d84ec8ae56bee04ed57b6b','{"id":"99bb105d09d84ec8ae56bee04ed57b6b","at":1798870327.164932,"source":"note","text":"The user prefers aisle seats.","claims":[{"subject":"The user prefers aisle seats.","stance":"stated","quote":"The user prefers aisle seats.","sure":0.85,"kind":"flight"}],"kind":"flight"}');
INSERT INTO "evidence" VALUES(6,'89d687a8bb0c43e8b64cba5f43ef94d6','702ca1372ec3408ea4c4cff6e8ddb840','{"id":"702ca1372ec3408ea4c4cff6e8ddb840","at":1798870327.2022977,"source":"rubric","text":"(edited their rubric)","standards":[{"text":"Keep it under 80 words","matter":"words","side":"less","sure":1.0}]}');
INSERT INTO "evidence" VALUES(7,'89d687a8bb0c43e8b64cba5f43ef94d6','bd4639ce43374e5eb213e3d3f6fb1ece','{"id":"bd4639ce43374e5eb213e3d3f6fb1ece","at":1798870327.2063239,"source":"edit","text":"Hi Bo,\n\nIt is ready.","turn_id":"8c6cb471e0214eb5a89da20c8783eb8d","occasion":{"request":"Write to Bo","options":[],"context":"to: boss"},"standards":[{"text":"Use no exclamation marks.","matter":"exclamation marks","side":"less","context":"to: boss","sure":0.8},{"text":"Open with \"Hi\".","matter":"greeting","side":"more, hi","context":"to: boss","sure":0.8}]}');
INSERT INTO "evidence" VALUES(8,'89d687a8bb0c43e8b64cba5f43ef94d6','fa8bd85547f24e8ea615980e4469b988','{"id":"fa8bd85547f24e8ea615980e4469b988","at":1798870327.2155704,"source":"plan","text":"Give the news\nStop","turn_id":"8c6cb471e0214eb5a89da20c8783eb8d","occasion":{"request":"Write to Bo","options":[],"context":"to: boss"},"standards":[{"text":"Give the news\nStop","matter":"procedure","side":"write to bo","context":"to: boss","sure":1.0}]}');
INSERT INTO "evidence" VALUES(9,'89d687a8bb0c43e8b64cba5f43ef94d6','501f5eee3bb946fcbfdbe460eaffa9e7','{"id":"501f5eee3bb946fcbfdbe460eaffa9e7","at":1798870327.3221533,"source":"samples","text":"(4 of their texts)","standards":[{"text":"Use ellipses.","matter":"ellipses","side":"more","context":"to: friend"},{"text":"Sign off with \"Cheers\".","matter":"sign-off","side":"more, cheers","context":"to: friend"},{"text":"Use lower-case sentence starts.","matter":"lower-case sentence starts","side":"more","context":"to: friend"},{"text":"Usually average at most 3.5 letters a word.","matter":"letters a word","side":"less","context":"to: friend"},{"text":"Usually average at most 3 words a sentence.","matter":"words a sentence","side":"less","context":"to: friend"},{"text":"Use no contractions.","matter":"contractions","side":"less","context":"to: friend"},{"text":"Usually use at most 0.1 commas per 100 words.","matter":"commas","side":"less","context":"to: friend"},{"text":"Use no greeting.","matter":"greeting","side":"less","context":"to: friend"},{"text":"Usually write at most 10 words.","matter":"words","side":"less","context":"to: friend"},{"text":"Usually average at most 9 words a paragraph.","matter":"words a paragraph","side":"less","context":"to: friend"}]}');
CREATE TABLE orphans (key TEXT PRIMARY KEY, namespace TEXT NOT NULL);
CREATE TABLE people (
    key TEXT PRIMARY KEY, namespace TEXT NOT NULL, user TEXT NOT NULL, UNIQUE (namespace, user)
);
INSERT INTO "people" VALUES('89d687a8bb0c43e8b64cba5f43ef94d6','default','ana');
CREATE TABLE threads (id TEXT PRIMARY KEY, person TEXT NOT NULL, at REAL NOT NULL);
CREATE TABLE turns (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, at REAL NOT NULL, conversation TEXT, body TEXT NOT NULL, UNIQUE (person, id)
);
INSERT INTO "turns" VALUES('89d687a8bb0c43e8b64cba5f43ef94d6','9f63b8ebb4424614a5629b5a6fb7879d',1.79887032695006799697e+09,NULL,'{"id":"9f63b8ebb4424614a5629b5a6fb7879d","at":1798870326.950068,"occasion":{"request":"I need a bag","options":[{"label":"Fell","id":"Fell","kind":"bag","attributes":{"colour":"red","price":80,"extras":["strap"]}},{"label":"Dale","id":"Dale","kind":"bag","attributes":{"colour":"olive","price":95,"extras":["strap"]}}]},"status":"done","asked":[{"question":{"id":"9f63b8ebb4424614a5629b5a6fb7879d/1","text":"For colour, which do you prefer: red or olive? Tell me if any is out.","attribute":"colour","choices":["red","olive"]},"listed":[[["category","bag","colour",""],"red"],[["category","bag","colour",""],"olive"]]}],"choice":"Dale","confidence":1.0,"because":["9f63b8ebb4424614a5629b5a6fb7879d/1"]}');
INSERT INTO "turns" VALUES('89d687a8bb0c43e8b64cba5f43ef94d6','8c6cb471e0214eb5a89da20c8783eb8d',1.79887032720411181446e+09,NULL,'{"id":"8c6cb471e0214eb5a89da20c8783eb8d","at":1798870327.2041118,"occasion":{"request":"Write to Bo","options":[],"context":"to: boss"},"status":"done","text":"Dear Bo,\n\nIt is ready!","marks":[{"criterion":"Keep it under 80 words","score":1.0,"passed":true}]}');
CREATE TABLE unread (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL, at REAL NOT NULL, body TEXT NOT NULL, UNIQUE (person, id)
);
CREATE TABLE votes (
    preference TEXT NOT NULL, person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (preference, person)
) WITHOUT ROWID;
INSERT INTO "votes" VALUES('07537a827ab4','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('0a34f03fe2ba','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('27f292372a1c','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('2dd4fde188ba','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('423bba95e54c','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('47febf6a5f6b','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('528e6d11f8f4','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('5ace8ad519a9','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('74dc76e9f2a8','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('7cf8095e772f','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('9c5c0970b5a5','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('ae84ec7bc9d2','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('b5afa256d79e','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('e6a86fc4454b','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('e99e13032fc4','89d687a8bb0c43e8b64cba5f43ef94d6');
INSERT INTO "votes" VALUES('f6695a5b4be3','89d687a8bb0c43e8b64cba5f43ef94d6');
CREATE INDEX evidence_in_order ON evidence (person, version);
CREATE INDEX turns_in_order ON turns (person, conversation, at);
CREATE INDEX votes_by_person ON votes (person);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('evidence',9);
COMMIT;
PRAGMA user_version = 2;
