CREATE TABLE youju_schema (version INTEGER NOT NULL);
INSERT INTO youju_schema VALUES (0);

CREATE TABLE tasks (
    user_name TEXT NOT NULL,
    number BIGINT NOT NULL,
    request_key TEXT NOT NULL,
    title TEXT NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    created DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (user_name, number),
    UNIQUE (request_key)
);
CREATE INDEX tasks_done ON tasks (user_name, done);

CREATE TABLE preferences (
    user_name TEXT NOT NULL,
    number BIGINT NOT NULL,
    text TEXT NOT NULL,
    expires DOUBLE PRECISION,
    PRIMARY KEY (user_name, number)
);

CREATE TABLE approvals (
    id TEXT NOT NULL PRIMARY KEY,
    user_name TEXT NOT NULL,
    request_key TEXT NOT NULL UNIQUE,
    request_id TEXT NOT NULL,
    profile TEXT NOT NULL,
    tool TEXT NOT NULL,
    arguments TEXT NOT NULL,
    sources TEXT NOT NULL,
    context TEXT NOT NULL,
    approvers TEXT NOT NULL,
    state TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    decided DOUBLE PRECISION,
    decided_by TEXT,
    outcome TEXT
);
CREATE INDEX approvals_state ON approvals (state, expires);

CREATE TABLE tickets (
    user_name TEXT NOT NULL,
    ticket_id TEXT NOT NULL,
    text_hash TEXT NOT NULL,
    outcome TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL DEFAULT 0,
    PRIMARY KEY (user_name, ticket_id, text_hash)
);

CREATE TABLE recordings (
    id TEXT NOT NULL PRIMARY KEY,
    user_name TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX recordings_user ON recordings (user_name, created);

CREATE TABLE tokens (
    id TEXT NOT NULL PRIMARY KEY,
    user_name TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL DEFAULT '',
    created DOUBLE PRECISION NOT NULL,
    expires DOUBLE PRECISION,
    revoked DOUBLE PRECISION
);

CREATE TABLE feedback (
    id TEXT NOT NULL PRIMARY KEY,
    user_name TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL,
    question TEXT NOT NULL,
    history TEXT NOT NULL,
    verdict TEXT NOT NULL,
    answer TEXT NOT NULL,
    source TEXT
);
CREATE INDEX feedback_user ON feedback (user_name, created);

CREATE TABLE gaps (
    id TEXT NOT NULL PRIMARY KEY,
    user_name TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL,
    question TEXT NOT NULL,
    resolved DOUBLE PRECISION
);
CREATE INDEX gaps_user ON gaps (user_name, created);
