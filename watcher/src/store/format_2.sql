-- A case holds up to five objects, so what it holds has a table of its own. `migration.rs` rewrites the bodies.

CREATE TABLE new_cases (
    id           TEXT PRIMARY KEY,
    signature    TEXT NOT NULL UNIQUE,
    opened_at    INTEGER NOT NULL,
    moved_at     INTEGER NOT NULL,
    body         TEXT NOT NULL,
    -- These repeat what `body` says, for queries, and so does the table `holds`.
    standing     INTEGER NOT NULL DEFAULT 0,
    due_at       INTEGER,
    waits_for    TEXT,
    is_prunable  INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO new_cases (id, signature, opened_at, moved_at, body)
    SELECT id, signature, opened_at, moved_at, body FROM cases ORDER BY rowid;
DROP TABLE cases;
ALTER TABLE new_cases RENAME TO cases;
CREATE INDEX cases_due ON cases (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX cases_standing ON cases (standing, moved_at DESC);

CREATE TABLE holds (
    object  TEXT PRIMARY KEY,
    case_id TEXT NOT NULL REFERENCES cases ON DELETE CASCADE
) STRICT;
CREATE INDEX holds_case ON holds (case_id);

-- The bodies of cases that could not be read. They are kept for whoever wants to mend them.
CREATE TABLE unreadable_cases (
    case_id TEXT NOT NULL,
    at      INTEGER NOT NULL,
    body    ANY
) STRICT;
