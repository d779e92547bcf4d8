CREATE TABLE conversations (
    user_name TEXT NOT NULL,
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    turns BIGINT NOT NULL,
    updated DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (user_name, id)
);
CREATE INDEX conversations_user ON conversations (user_name, updated);
CREATE INDEX conversations_age ON conversations (updated);

-- `searchable` is the question and the answer in normal form. `result` is last, being the longest.
CREATE TABLE turns (
    user_name TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    request_key TEXT NOT NULL UNIQUE,
    created DOUBLE PRECISION NOT NULL,
    searchable TEXT NOT NULL,
    request_id TEXT NOT NULL,
    profile TEXT NOT NULL,
    question TEXT NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (user_name, conversation_id, number)
);

-- Counts alone, so that reading them takes no longer as the runs add up.
CREATE TABLE daily_runs (
    day TEXT NOT NULL,
    status TEXT NOT NULL,
    runs BIGINT NOT NULL,
    PRIMARY KEY (day, status)
);
CREATE TABLE cited_documents (
    source_key TEXT NOT NULL PRIMARY KEY,
    source TEXT NOT NULL,
    answers BIGINT NOT NULL
);

-- An identity provider's tokens that were signed out, until they expire by themselves.
CREATE TABLE signed_out (
    hash TEXT NOT NULL PRIMARY KEY,
    expires DOUBLE PRECISION NOT NULL
);

ALTER TABLE feedback ADD COLUMN run_id TEXT;
ALTER TABLE feedback ADD COLUMN shown TEXT;
ALTER TABLE feedback ADD COLUMN cited TEXT NOT NULL DEFAULT '[]';
CREATE INDEX feedback_run ON feedback (run_id);
CREATE INDEX feedback_age ON feedback (created, verdict);

-- Alike questions share a `topic`. Topics are numbered in the order in which they came up.
ALTER TABLE gaps ADD COLUMN topic BIGINT NOT NULL DEFAULT 0;
ALTER TABLE gaps ADD COLUMN collected INTEGER NOT NULL DEFAULT 0;
ALTER TABLE gaps ADD COLUMN note TEXT NOT NULL DEFAULT '';
ALTER TABLE gaps ADD COLUMN run_id TEXT;
CREATE TABLE first_topics (id TEXT NOT NULL PRIMARY KEY, topic BIGINT NOT NULL);
INSERT INTO first_topics SELECT id, ROW_NUMBER() OVER (ORDER BY created, id) FROM gaps;
UPDATE gaps SET topic = (SELECT topic FROM first_topics WHERE first_topics.id = gaps.id);
DROP TABLE first_topics;
CREATE INDEX gaps_topic ON gaps (topic, created);
CREATE INDEX gaps_run ON gaps (run_id);
