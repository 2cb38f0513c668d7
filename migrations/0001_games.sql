-- One schema for SQLite and PostgreSQL, so only BIGINT, TEXT and BYTEA. Times are Unix milliseconds.
-- A game is named by the 16 bytes of its UUID. Columns called data, head and listing end in a version and a checksum.

-- A single row: the server's secret and generation. Writing to probe shows whether the database takes writes.
CREATE TABLE server (
    id    BIGINT PRIMARY KEY,
    data  BYTEA NOT NULL,
    probe BYTEA
);

-- The live nodes of a cluster. A node holds its games for as long as its row exists; an ID is never used again.
CREATE TABLE nodes (
    id         BIGINT PRIMARY KEY,
    url        TEXT NOT NULL,
    up_since   BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE games (
    id      BYTEA PRIMARY KEY,
    owner   BIGINT NOT NULL,
    epoch   BIGINT NOT NULL,
    status  TEXT NOT NULL,
    wake_at BIGINT,
    head    BYTEA NOT NULL,
    listing BYTEA NOT NULL
);
CREATE INDEX games_by_status ON games (status, id);
CREATE INDEX games_by_wake_at ON games (wake_at) WHERE wake_at IS NOT NULL;

-- A row that was filed from the inbox holds a run of one game's rows, under the last seq of them.
CREATE TABLE journal (
    game BYTEA NOT NULL,
    seq  BIGINT NOT NULL,
    data BYTEA NOT NULL,
    PRIMARY KEY (game, seq)
);

-- Journal rows that are yet to be filed: those of one commit end to end, and a label for each with its game and seq.
CREATE TABLE journal_inbox (
    labels BYTEA NOT NULL,
    data   BYTEA NOT NULL
);

-- Snapshots and large journal rows, cut up. They count only once a game's head or a journal row names them.
CREATE TABLE pieces (
    game    BYTEA NOT NULL,
    seq     BIGINT NOT NULL,
    attempt BIGINT NOT NULL,
    piece   BIGINT NOT NULL,
    data    BYTEA NOT NULL,
    PRIMARY KEY (game, seq, attempt, piece)
);

-- History that has left memory: replay lines, tick hashes, remembered replies and events.
CREATE TABLE archive (
    game       BYTEA NOT NULL,
    stream     BIGINT NOT NULL,
    last_item  BIGINT NOT NULL,
    first_item BIGINT NOT NULL,
    tick       BIGINT NOT NULL,
    written_at BIGINT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (game, stream, last_item, first_item)
);

-- The idempotency keys of creating and deleting games, which no game can hold.
CREATE TABLE request_keys (
    id         BYTEA PRIMARY KEY,
    written_at BIGINT NOT NULL,
    data       BYTEA NOT NULL
);
CREATE INDEX request_keys_by_age ON request_keys (written_at);

-- Games that were deleted, or whose creation has not finished: their rows go a few at a time after purge_at.
CREATE TABLE trash (
    game     BYTEA PRIMARY KEY,
    purge_at BIGINT NOT NULL
);
