-- Ids that are never used twice, and what each analysis used.

-- SQLite cannot add AUTOINCREMENT to a table, so each is made anew. None is renamed, which would
-- rewrite the views and foreign keys that name it. Foreign keys must be off while this runs.

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_corpora;
DROP TABLE rung_corpora;
CREATE TABLE rung_corpora (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    language    TEXT NOT NULL,
    source      TEXT NOT NULL,
    licence     TEXT,
    citation    TEXT,
    open        INTEGER NOT NULL,
    -- The target by which it was sampled evenly, if it was.
    stratified_by TEXT,
    -- The imported corpus that it was made from, directly or through others.
    derived_from  TEXT,
    -- JSON: a hash of each family that was joined to it later, by the family's name.
    joined        TEXT NOT NULL DEFAULT '{}',
    -- JSON: the leaks of its source that its own audit may be unable to see.
    inherited     TEXT NOT NULL DEFAULT '[]',
    -- JSON: the kind of trees that its texts came with, or null.
    trees         TEXT NOT NULL DEFAULT 'null'
) STRICT;
INSERT INTO rung_corpora SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_texts;
DROP TABLE rung_texts;
CREATE TABLE rung_texts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL UNIQUE,
    text        TEXT,
    -- The lines of its tokens, if it came as CoNLL-U.
    trees       TEXT
) STRICT;
INSERT INTO rung_texts SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_documents;
DROP TABLE rung_documents;
CREATE TABLE rung_documents (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id  INTEGER NOT NULL REFERENCES rung_corpora ON DELETE CASCADE,
    name       TEXT NOT NULL,
    text_id    INTEGER REFERENCES rung_texts,
    group_name TEXT,
    -- Near-duplicates within a corpus share this number.
    cluster    INTEGER NOT NULL,
    split      TEXT,
    UNIQUE (corpus_id, name)
) STRICT;
INSERT INTO rung_documents SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;
CREATE INDEX rung_documents_by_text ON rung_documents (text_id);

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_targets;
DROP TABLE rung_targets;
CREATE TABLE rung_targets (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id INTEGER NOT NULL REFERENCES rung_corpora ON DELETE CASCADE,
    name      TEXT NOT NULL,
    -- JSON: [label, value] of each level, lowest first; empty for scores.
    levels    TEXT NOT NULL,
    scale     TEXT,
    UNIQUE (corpus_id, name)
) STRICT;
INSERT INTO rung_targets SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_imported_columns;
DROP TABLE rung_imported_columns;
CREATE TABLE rung_imported_columns (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id INTEGER NOT NULL REFERENCES rung_corpora ON DELETE CASCADE,
    family    TEXT NOT NULL,
    name      TEXT NOT NULL,
    numeric   INTEGER NOT NULL,
    part      INTEGER NOT NULL,
    UNIQUE (corpus_id, family, name)
) STRICT;
INSERT INTO rung_imported_columns SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_lexicons;
DROP TABLE rung_lexicons;
CREATE TABLE rung_lexicons (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    source      TEXT NOT NULL,
    licence     TEXT,
    citation    TEXT,
    open        INTEGER NOT NULL,
    -- JSON: its language, and its norms and categories.
    outline     TEXT NOT NULL,
    -- Zstandard-compressed lines; NULL in a copy that leaves them out.
    entries     BLOB
) STRICT;
INSERT INTO rung_lexicons SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_variants;
DROP TABLE rung_variants;
CREATE TABLE rung_variants (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    family   TEXT NOT NULL,
    -- OWNER/NAME, or ./NAME for a folder.
    model    TEXT NOT NULL,
    revision TEXT NOT NULL,
    UNIQUE (family, model, revision)
) STRICT;
INSERT INTO rung_variants SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_designs;
DROP TABLE rung_designs;
CREATE TABLE rung_designs (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id      INTEGER NOT NULL REFERENCES rung_corpora ON DELETE CASCADE,
    test_corpus_id INTEGER NOT NULL REFERENCES rung_corpora ON DELETE CASCADE,
    fingerprint    TEXT NOT NULL,
    UNIQUE (corpus_id, test_corpus_id, fingerprint)
) STRICT;
INSERT INTO rung_designs SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_cells;
DROP TABLE rung_cells;
CREATE TABLE rung_cells (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    design_id   INTEGER NOT NULL REFERENCES rung_designs ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    UNIQUE (design_id, fingerprint)
) STRICT;
INSERT INTO rung_cells SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_experiments;
DROP TABLE rung_experiments;
CREATE TABLE rung_experiments (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    design_id   INTEGER NOT NULL REFERENCES rung_designs,
    -- JSON: the command, its settings, the seed and the versions.
    setup       TEXT NOT NULL,
    created     TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
) STRICT;
INSERT INTO rung_experiments SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_models;
DROP TABLE rung_models;
CREATE TABLE rung_models (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    -- JSON: the names of the corpora and lexicons that it needs.
    needs       TEXT NOT NULL,
    -- JSON: the command, the features and their versions, and the cross-validated scores.
    record      TEXT NOT NULL,
    created     TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    -- A checksum, then MessagePack: a copy of the record, and all that was fitted.
    fitted      BLOB NOT NULL
) STRICT;
INSERT INTO rung_models SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

CREATE TEMP TABLE rung_old_rows AS SELECT * FROM rung_analyses;
DROP TABLE rung_analyses;
CREATE TABLE rung_analyses (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT NOT NULL UNIQUE,
    corpus_id INTEGER NOT NULL REFERENCES rung_corpora,
    command   TEXT NOT NULL,
    -- JSON: its tables, sentences and figures.
    output    TEXT NOT NULL
) STRICT;
INSERT INTO rung_analyses SELECT * FROM rung_old_rows;
DROP TABLE rung_old_rows;

-- JSON: the `lexicons` and the other `corpora` that it read, and of its own corpus the `targets` and
-- the imported `columns`, each of these as [family, name].
ALTER TABLE rung_analyses ADD COLUMN uses TEXT NOT NULL DEFAULT '{}';

-- An analysis of format 2 used what its command names and what its tables show. One that shows only
-- the top of all features may have used any lexicon.
WITH RECURSIVE spaced (id, words, separators) AS (
    SELECT id, ' ' || lower(command) || ' ', '=+-,.:()|"' FROM rung_analyses
    UNION ALL
    SELECT id, replace(words, substr(separators, 1, 1), ' '), substr(separators, 2) FROM spaced WHERE separators != ''
),
shown (id, cell) AS MATERIALIZED (
    SELECT DISTINCT a.id, t.atom FROM rung_analyses a, json_tree(iif(json_valid(a.output), a.output, '{}')) t
    WHERE t.key = 'Text' AND t.type = 'text'
)
UPDATE rung_analyses AS a SET uses = json_object(
    'inferred', json('true'),
    'lexicons', json((
        SELECT json_group_array(l.name) FROM rung_lexicons l
        WHERE instr(words, ' ' || l.name || ' ')
            OR instr(a.command, ' top=') AND (instr(words, ' all ')
                OR words NOT GLOB '* features *' AND (words GLOB ' correlate *' OR words GLOB ' importance *'))
            OR instr(words, ' features_' || l.name || ' ')
            OR (a.id, l.name) IN shown
            OR EXISTS (SELECT 1 FROM rung_catalogue f WHERE f.family = l.name
                AND (instr(words, ' ' || lower(f.feature) || ' ') OR (a.id, f.feature) IN shown))
    )),
    'corpora', json((
        SELECT json_group_array(c.name) FROM rung_corpora c
        WHERE c.id != a.corpus_id AND instr(words, ' reference ' || lower(c.name) || ' ')
    )),
    'targets', json((
        SELECT json_group_array(t.name) FROM rung_targets t
        WHERE t.corpus_id = a.corpus_id AND CASE
            WHEN instr(a.command, ' target=') THEN instr(words, ' target ' || lower(t.name) || ' ')
            ELSE words NOT GLOB ' table *' AND words NOT GLOB ' ablate *'
                AND t.id = (SELECT min(id) FROM rung_targets WHERE corpus_id = a.corpus_id)
        END
    )),
    'columns', json((
        SELECT json_group_array(json_array(c.family, c.name)) FROM rung_imported_columns c
        WHERE c.corpus_id = a.corpus_id AND c.numeric AND words NOT GLOB ' table *' AND (
            instr(words, ' ' || lower(c.name) || ' ')
            OR (a.id, c.name) IN shown OR (a.id, c.family || '.' || c.name) IN shown)
    ))
)
FROM spaced WHERE spaced.id = a.id AND separators = '';
