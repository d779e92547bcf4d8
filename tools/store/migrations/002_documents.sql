-- The record of what has been closed. Fingerprints are digests of phrases, never text.
CREATE TABLE known_folders (
    folder TEXT NOT NULL PRIMARY KEY,
    stamp TEXT NOT NULL,
    rules TEXT NOT NULL
);

-- `id` is a digest of the folder and the source, which may be too long for an index.
CREATE TABLE known_files (
    id TEXT NOT NULL PRIMARY KEY,
    folder TEXT NOT NULL,
    source TEXT NOT NULL,
    digest TEXT NOT NULL,
    stated TEXT NOT NULL,
    carried TEXT NOT NULL,
    cause TEXT NOT NULL,
    fingerprints BYTEA NOT NULL,
    present INTEGER NOT NULL
);

CREATE TABLE closed_texts (
    id TEXT NOT NULL PRIMARY KEY,
    folder TEXT NOT NULL,
    source TEXT NOT NULL,
    readers TEXT NOT NULL,
    since DOUBLE PRECISION NOT NULL,
    digest TEXT NOT NULL,
    fingerprints BYTEA NOT NULL
);

-- Files and pinned answers that owners added. They are the team's, so no user's erasure takes them.
CREATE TABLE uploads (
    source TEXT NOT NULL PRIMARY KEY,
    revision TEXT NOT NULL,
    size BIGINT NOT NULL,
    readers TEXT NOT NULL,
    opened INTEGER NOT NULL,
    added_by TEXT NOT NULL,
    author TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL,
    pin TEXT NOT NULL
);

CREATE TABLE upload_pieces (
    revision TEXT NOT NULL,
    number INTEGER NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (revision, number)
);

-- One row, which is replaced whenever an upload is.
CREATE TABLE upload_changes (latest TEXT NOT NULL);
