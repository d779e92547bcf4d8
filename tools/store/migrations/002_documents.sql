-- Files and pinned answers that owners added. `revision` changes with every write.
CREATE TABLE uploads (
    source TEXT NOT NULL PRIMARY KEY,
    revision TEXT NOT NULL,
    readers TEXT NOT NULL,
    author TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL
);
