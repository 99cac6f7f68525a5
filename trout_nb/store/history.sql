-- The history of one project. PRAGMA user_version holds the format's version.

CREATE TABLE IF NOT EXISTS runs (
    id         TEXT PRIMARY KEY,
    started    TEXT NOT NULL,    -- ISO 8601, UTC
    seconds    REAL NOT NULL,
    deployment TEXT NOT NULL,
    url        TEXT NOT NULL,
    status     TEXT NOT NULL
);

-- One row for each visit that was judged. A failure is visited again, so it has two or more.
CREATE TABLE IF NOT EXISTS attempts (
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

-- Each part of the map as it was at the time of the run.
CREATE TABLE IF NOT EXISTS coverage (
    run_id    TEXT NOT NULL REFERENCES runs (id),
    kind      TEXT NOT NULL,     -- screen, endpoint, table, operation or policy
    name      TEXT NOT NULL,
    exercised INTEGER NOT NULL,  -- 1 if a scenario was observed to exercise it
    PRIMARY KEY (run_id, kind, name)
) WITHOUT ROWID;
