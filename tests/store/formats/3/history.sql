BEGIN TRANSACTION;
CREATE TABLE attempts (
    run_id         TEXT NOT NULL REFERENCES runs (id),
    scenario_id    TEXT NOT NULL,
    attempt        INTEGER NOT NULL,  -- from 1
    kind           TEXT NOT NULL,
    target         TEXT NOT NULL,
    role           TEXT NOT NULL,
    classification TEXT NOT NULL,     -- of this attempt
    verdict        TEXT NOT NULL,     -- of the scenario in this run, over all its attempts
    message        TEXT NOT NULL,
    seconds        REAL NOT NULL,
    requests       TEXT NOT NULL,     -- the app's own requests that were seen, one a line
    device         TEXT NOT NULL DEFAULT 'desktop',
    place          TEXT NOT NULL DEFAULT 'live',  -- or sandbox
    PRIMARY KEY (run_id, scenario_id, attempt)
);
INSERT INTO "attempts" VALUES('20261226-042542-18e1fd','screen-home-anonymous',1,'screen','/','anonymous','skipped','skipped','Not selected.',0.0,'','desktop','live');
INSERT INTO "attempts" VALUES('20261226-042542-18e1fd','screen-home-primary',1,'screen','/','primary','skipped','skipped','Not selected.',0.0,'','desktop','live');
INSERT INTO "attempts" VALUES('20261226-042542-18e1fd','screen-members-anonymous',1,'screen','/members','anonymous','skipped','skipped','Not selected.',0.0,'','desktop','live');
INSERT INTO "attempts" VALUES('20261226-042542-18e1fd','screen-members-primary',1,'screen','/members','primary','passed','passed','',0.449,'','desktop','live');
INSERT INTO "attempts" VALUES('20261226-042547-329265','screen-home-anonymous',1,'screen','/','anonymous','assertion_failure','assertion_failure','On / as a visitor, expected the heading "Welcome", but it is gone.',1.45,'','desktop','live');
INSERT INTO "attempts" VALUES('20261226-042547-329265','screen-home-anonymous',2,'screen','/','anonymous','assertion_failure','assertion_failure','On / as a visitor, expected the heading "Welcome", but it is gone.',1.238,'','desktop','live');
INSERT INTO "attempts" VALUES('20261226-042547-329265','screen-home-primary',1,'screen','/','primary','skipped','skipped','Not selected.',0.0,'','desktop','live');
INSERT INTO "attempts" VALUES('20261226-042547-329265','screen-members-anonymous',1,'screen','/members','anonymous','skipped','skipped','Not selected.',0.0,'','desktop','live');
INSERT INTO "attempts" VALUES('20261226-042547-329265','screen-members-primary',1,'screen','/members','primary','skipped','skipped','Not selected.',0.0,'','desktop','live');
INSERT INTO "attempts" VALUES('20261226-042542-18e1fd','screen-members-primary-phone',1,'screen','/members','primary','passed','passed','',0.449,'','phone','live');
INSERT INTO "attempts" VALUES('20261226-042542-18e1fd','policy-members',1,'policy','members','everyone','passed','passed','',0.0,'','desktop','sandbox');
CREATE TABLE coverage (
    run_id    TEXT NOT NULL REFERENCES runs (id),
    kind      TEXT NOT NULL,     -- screen, endpoint, table, operation or policy
    name      TEXT NOT NULL,
    exercised INTEGER NOT NULL,  -- 1 if a scenario was observed to exercise it
    PRIMARY KEY (run_id, kind, name)
) WITHOUT ROWID;
INSERT INTO "coverage" VALUES('20261226-042542-18e1fd','screen','/',0);
INSERT INTO "coverage" VALUES('20261226-042542-18e1fd','screen','/members',1);
INSERT INTO "coverage" VALUES('20261226-042547-329265','screen','/',1);
INSERT INTO "coverage" VALUES('20261226-042547-329265','screen','/members',0);
CREATE TABLE runs (
    id         TEXT PRIMARY KEY,
    started    TEXT NOT NULL,    -- ISO 8601, UTC
    seconds    REAL NOT NULL,
    deployment TEXT NOT NULL,
    url        TEXT NOT NULL,
    status     TEXT NOT NULL
);
INSERT INTO "runs" VALUES('20261226-042542-18e1fd','2026-12-26T04:25:42.654404+00:00',4.47,'production','http://127.0.0.1:37383','pass');
INSERT INTO "runs" VALUES('20261226-042547-329265','2026-12-26T04:25:47.254832+00:00',7.43,'production','http://127.0.0.1:37383','fail');
COMMIT;
PRAGMA user_version = 3;
