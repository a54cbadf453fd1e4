-- A case holds up to five objects, so what it holds has a table of its own. `migration.rs` rewrites the bodies.

CREATE TABLE new_cases (
    id           TEXT PRIMARY KEY,
    signature    TEXT NOT NULL UNIQUE,
    opened_at    INTEGER NOT NULL,
    moved_at     INTEGER NOT NULL,
    -- Known once the case has been analyzed.
    package      TEXT,
    -- These repeat what `body` says, for queries, and so does the table `holds`.
    standing     INTEGER NOT NULL DEFAULT 0,
    due_at       INTEGER,
    waits_for    TEXT,
    is_prunable  INTEGER NOT NULL DEFAULT 0,
    system       TEXT NOT NULL DEFAULT '',
    program      TEXT NOT NULL DEFAULT '',
    state        TEXT NOT NULL DEFAULT '',
    -- The state as the inbox shows it, and the words that its search finds, in lower case.
    label        TEXT NOT NULL DEFAULT '',
    words        TEXT NOT NULL DEFAULT '',
    -- It comes last, so that reading another column does not walk through it.
    body         TEXT NOT NULL
) STRICT;
INSERT INTO new_cases (id, signature, opened_at, moved_at, body)
    SELECT id, signature, opened_at, moved_at, body FROM cases ORDER BY rowid;
DROP TABLE cases;
ALTER TABLE new_cases RENAME TO cases;
CREATE INDEX cases_due ON cases (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX cases_listed ON cases (standing, moved_at DESC, id, system, package, label, words);
CREATE INDEX cases_state ON cases (state);
CREATE INDEX cases_package ON cases (system, package, standing, opened_at);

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

-- The channels that news is kept for. `digested_until` is the end of the week of the last digest.
CREATE TABLE channels (
    name           TEXT PRIMARY KEY,
    digested_until INTEGER NOT NULL
) STRICT;

-- Which channel has yet to get which push. A push goes with its last row here.
CREATE TABLE deliveries (
    channel TEXT NOT NULL REFERENCES channels ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    PRIMARY KEY (channel, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX deliveries_number ON deliveries (number);
CREATE TRIGGER deliveries_done AFTER DELETE ON deliveries BEGIN
    DELETE FROM outbox WHERE number = old.number AND NOT EXISTS (SELECT 1 FROM deliveries WHERE number = old.number);
END;

ALTER TABLE outbox ADD COLUMN id TEXT NOT NULL DEFAULT '';
ALTER TABLE outbox ADD COLUMN at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN kind TEXT NOT NULL DEFAULT 'service';
ALTER TABLE outbox ADD COLUMN case_id TEXT;
ALTER TABLE outbox ADD COLUMN is_pressing INTEGER NOT NULL DEFAULT 0;

-- What waits was meant for ntfy, the only channel of format 1. A service without ntfy removes it.
INSERT INTO channels VALUES ('ntfy', unixepoch() * 1000);
INSERT INTO deliveries SELECT 'ntfy', number FROM outbox;
UPDATE outbox SET id = lower(hex(randomblob(16))), at = unixepoch() * 1000;
UPDATE outbox SET
    case_id = body ->> '$.page[0]',
    is_pressing = body ->> 'question' IS NOT NULL OR body ->> 'is_urgent' IS TRUE,
    kind = CASE
        WHEN body ->> 'page' IS NULL THEN 'service'
        WHEN body ->> 'question' IS NOT NULL THEN 'question'
        WHEN body ->> 'is_urgent' THEN 'alarm'
        ELSE 'outcome'
    END
    WHERE json_valid(body);

-- When a case's fix went in (`fixed` or `unconfirmed`), and when its dump `came_back`. `took` counts from the notice.
CREATE TABLE milestones (
    number  INTEGER PRIMARY KEY,
    case_id TEXT NOT NULL REFERENCES cases ON DELETE CASCADE,
    at      INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    took    INTEGER NOT NULL
) STRICT;
CREATE INDEX milestones_case ON milestones (case_id);
CREATE INDEX milestones_at ON milestones (at);
INSERT INTO milestones (case_id, at, kind, took)
    SELECT id, max(at), body ->> 'state', max(at) - opened_at FROM cases JOIN timeline ON case_id = id
    WHERE iif(json_valid(body), body ->> 'state', '') IN ('fixed', 'unconfirmed') GROUP BY id;

-- How many dumps of a case were noticed in the hour that starts `at`.
CREATE TABLE case_tally (
    at        INTEGER NOT NULL,
    signature TEXT NOT NULL,
    dumps     INTEGER NOT NULL,
    PRIMARY KEY (at, signature)
) STRICT, WITHOUT ROWID;
