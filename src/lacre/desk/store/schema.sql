-- Version 1 of the desk's ledger, which ledger.py migrates.
-- Times are ISO 8601 in UTC; rowid gives the order of arrival.
-- No item, answer or judgement of one is readable here: those are envelopes, and marks are counts.

CREATE TABLE public_keys (
    purpose TEXT PRIMARY KEY CHECK (purpose IN ('sheets', 'seals')),
    key TEXT NOT NULL UNIQUE
);

CREATE TABLE exams (
    id TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    title TEXT NOT NULL,
    language TEXT NOT NULL,
    time_limit INTEGER NOT NULL,
    items INTEGER NOT NULL,
    presentations TEXT NOT NULL,
    families TEXT NOT NULL
);

CREATE TABLE key_openings (
    exam TEXT PRIMARY KEY REFERENCES exams,
    at TEXT NOT NULL
);

CREATE TABLE voided_items (
    exam TEXT NOT NULL REFERENCES exams,
    number INTEGER NOT NULL CHECK (number >= 1),
    reason TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (exam, number)
);

-- All that is kept of the blind filter: no reply, and no number of right tries.
CREATE TABLE blind_verdicts (
    exam TEXT NOT NULL REFERENCES exams,
    number INTEGER NOT NULL CHECK (number >= 1),
    verdict TEXT NOT NULL CHECK (verdict IN ('keep', 'drop')),
    at TEXT NOT NULL
);

CREATE TABLE sittings (
    id TEXT PRIMARY KEY,
    exam TEXT NOT NULL REFERENCES exams,
    code TEXT NOT NULL UNIQUE, -- random: what a marker sees in place of the entrant
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    provider TEXT,
    provider_key TEXT,
    shown_before INTEGER NOT NULL,
    mode TEXT NOT NULL,
    presentation TEXT NOT NULL,
    method TEXT NOT NULL,
    started TEXT NOT NULL,
    settings TEXT NOT NULL,
    void_reason TEXT,
    void_at TEXT,
    CHECK ((void_reason IS NULL) = (void_at IS NULL))
);
CREATE INDEX sittings_by_exam ON sittings (exam);
CREATE UNIQUE INDEX once_per_mode ON sittings (exam, kind = 'person', name_key, mode, presentation)
    WHERE void_at IS NULL;
CREATE UNIQUE INDEX once_per_person ON sittings (exam, name_key)
    WHERE void_at IS NULL AND kind = 'person';
CREATE TRIGGER sittings_keep_their_facts
    BEFORE UPDATE OF id, exam, code, kind, name, name_key, provider, provider_key, shown_before,
        mode, presentation, method, started, settings ON sittings
    BEGIN SELECT RAISE(ABORT, 'sittings is append-only'); END;
CREATE TRIGGER sittings_stay_void BEFORE UPDATE ON sittings WHEN OLD.void_at IS NOT NULL
    BEGIN SELECT RAISE(ABORT, 'sittings is append-only'); END;
CREATE TRIGGER sittings_stay BEFORE DELETE ON sittings
    BEGIN SELECT RAISE(ABORT, 'sittings is append-only'); END;

CREATE TABLE sheets (
    sitting TEXT PRIMARY KEY REFERENCES sittings,
    seconds REAL CHECK (seconds >= 0),
    oddity TEXT,
    envelope BLOB NOT NULL
);

CREATE TABLE showings (
    id TEXT PRIMARY KEY,
    exam TEXT NOT NULL REFERENCES exams,
    shown_to TEXT NOT NULL,
    shown_to_key TEXT NOT NULL,
    sitting TEXT REFERENCES sittings,
    at TEXT NOT NULL
);
CREATE INDEX showings_by_viewer ON showings (exam, shown_to_key);
CREATE INDEX showings_by_sitting ON showings (sitting);

CREATE TABLE counts (
    id TEXT PRIMARY KEY,
    sitting TEXT NOT NULL REFERENCES sittings,
    correct INTEGER NOT NULL,
    items INTEGER NOT NULL,
    families TEXT NOT NULL,
    marking TEXT NOT NULL,
    markings INTEGER NOT NULL CHECK (markings >= 1),
    reason TEXT,
    voided_item INTEGER,
    replaces TEXT UNIQUE REFERENCES counts, -- a first count, outvoted before it was exported
    at TEXT NOT NULL,
    CHECK (correct BETWEEN 0 AND items)
);
CREATE INDEX counts_by_sitting ON counts (sitting);
CREATE UNIQUE INDEX one_first_count ON counts (sitting) WHERE reason IS NULL AND replaces IS NULL;

-- One pass over a sheet by hand. A later pass names the count that it checks.
CREATE TABLE markings (
    sitting TEXT NOT NULL REFERENCES sittings,
    submission TEXT NOT NULL,
    checks TEXT REFERENCES counts,
    correct INTEGER NOT NULL,
    items INTEGER NOT NULL,
    families TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (sitting, submission),
    CHECK (correct BETWEEN 0 AND items)
);

-- Which items were right, in an envelope, and only where the operator asked to keep it.
CREATE TABLE grids (
    sitting TEXT NOT NULL REFERENCES sittings,
    envelope BLOB NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX grids_by_sitting ON grids (sitting);

-- A researcher's tags and note on one reply. Even which reply is inside the envelope, since a
-- note suggests a wrong answer. The newest on a reply is the one that stands.
CREATE TABLE annotations (
    exam TEXT NOT NULL REFERENCES exams,
    envelope BLOB NOT NULL
);

-- Sittings whose count has left the desk.
CREATE TABLE releases (
    sitting TEXT PRIMARY KEY REFERENCES sittings,
    at TEXT NOT NULL
);

CREATE TABLE log (
    at TEXT NOT NULL,
    action TEXT NOT NULL,
    exam TEXT REFERENCES exams,
    detail TEXT NOT NULL
);
