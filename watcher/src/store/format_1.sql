-- Times are milliseconds since 1970 in UTC.

CREATE TABLE cases (
    id        TEXT PRIMARY KEY,
    signature TEXT NOT NULL UNIQUE,
    opened_at INTEGER NOT NULL,
    -- The next five repeat what `body` says, for queries.
    moved_at  INTEGER NOT NULL,
    standing  INTEGER NOT NULL,
    due_at    INTEGER,
    holds     TEXT UNIQUE,
    waits_for TEXT,
    body      TEXT NOT NULL
) STRICT;
CREATE INDEX cases_due ON cases (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX cases_standing ON cases (standing, moved_at DESC);

-- The analyzed dump as the page shows it, with stand-ins for personal values.
CREATE TABLE shown_dumps (
    case_id TEXT PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
    body    TEXT NOT NULL
) STRICT;

-- Each dump that was counted or passed over. `published` is on SAP's clock.
CREATE TABLE seen_dumps (
    system    TEXT NOT NULL,
    id        TEXT NOT NULL,
    published INTEGER NOT NULL,
    PRIMARY KEY (system, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX seen_dumps_published ON seen_dumps (system, published);

-- How many dumps were counted in the quarter of an hour that starts `at`.
CREATE TABLE tally (
    at    INTEGER PRIMARY KEY,
    dumps INTEGER NOT NULL
) STRICT;

CREATE TABLE timeline (
    number  INTEGER PRIMARY KEY AUTOINCREMENT,
    case_id TEXT NOT NULL REFERENCES cases ON DELETE CASCADE,
    at      INTEGER NOT NULL,
    text    TEXT NOT NULL
) STRICT;
CREATE INDEX timeline_case ON timeline (case_id);

-- Pushes that are not yet known to have arrived.
CREATE TABLE outbox (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    body   TEXT NOT NULL
) STRICT;

-- The stateful session that may hold a lock on an object.
CREATE TABLE sessions (
    system TEXT NOT NULL,
    object TEXT NOT NULL,
    ticket TEXT NOT NULL,
    PRIMARY KEY (system, object)
) STRICT;

-- The next two also serve `watcher analyze`, which stores no case.
CREATE TABLE checkpoints (
    case_id TEXT PRIMARY KEY,
    state   TEXT NOT NULL
) STRICT;

CREATE TABLE exchanges (
    number  INTEGER PRIMARY KEY,
    case_id TEXT NOT NULL,
    at      INTEGER NOT NULL,
    calls   INTEGER NOT NULL,
    dollars REAL NOT NULL,
    body    TEXT NOT NULL
) STRICT;
CREATE INDEX exchanges_case ON exchanges (case_id);
CREATE INDEX exchanges_at ON exchanges (at);

CREATE TABLE audit (
    number  INTEGER PRIMARY KEY AUTOINCREMENT,
    at      INTEGER NOT NULL,
    case_id TEXT,
    body    TEXT NOT NULL,
    seal    TEXT NOT NULL
) STRICT;
CREATE INDEX audit_case ON audit (case_id);
CREATE TRIGGER audit_update BEFORE UPDATE ON audit BEGIN SELECT raise(ABORT, 'the audit record is append-only'); END;
CREATE TRIGGER audit_delete BEFORE DELETE ON audit BEGIN SELECT raise(ABORT, 'the audit record is append-only'); END;

-- Each text that a write replaced or put in, apart from those of the trial class.
CREATE TABLE versions (
    hash TEXT PRIMARY KEY,
    text TEXT NOT NULL
) STRICT;

-- `used_step` is the time step of the last code that counted.
CREATE TABLE approvers (
    name        TEXT PRIMARY KEY COLLATE NOCASE,
    seed        BLOB NOT NULL,
    enrolled_at INTEGER NOT NULL,
    used_step   INTEGER NOT NULL
) STRICT;

CREATE TABLE facts (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
