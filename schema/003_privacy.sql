-- Whether a shared copy has given its documents, or its groups, neutral ids in place of their names.
ALTER TABLE rung_corpora ADD COLUMN neutral_names INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rung_corpora ADD COLUMN neutral_groups INTEGER NOT NULL DEFAULT 0;
-- What the file has of a column: 2 its values, 1 neutral ids that group alike, 0 only its name.
ALTER TABLE rung_imported_columns ADD COLUMN held INTEGER NOT NULL DEFAULT 2 CHECK (held BETWEEN 0 AND 2);

-- Format 2 marks any files in a known layout as open. The mark stays where the history shows that the
-- files were the pinned ones, or where the content is what those give.
WITH published (fingerprint) AS (VALUES
    ('4f8e15e2b493b1ae0e87de4301e2fa83'), -- sample
    ('8a50a39cc52dea97ba09ef949e4cfd43'), -- onestop
    ('af5b76b2382c1d854bd0d9da02876998'), -- onestop_distributed
    ('0647450fc6536d00a031e215127b9e76'), -- clear
    ('9023556b702c7e75c3e7c8d6206d89c4')  -- cefrsp
)
UPDATE rung_corpora AS c SET open = 0
WHERE open AND fingerprint NOT IN published
    AND (source = 'commonlit' OR EXISTS (
        SELECT 1 FROM rung_history WHERE command LIKE 'merge %' OR command LIKE 'import %' || c.source || '% from=%'))
    AND (coalesce(lineage, '') NOT IN published OR EXISTS (
        SELECT 1 FROM rung_documents WHERE corpus_id = c.id AND text_id NOT IN (
            SELECT text_id FROM rung_documents JOIN rung_corpora p ON p.id = corpus_id WHERE p.fingerprint IN published)));

UPDATE rung_lexicons AS l SET open = 0
WHERE open AND source IN ('booksngrams', 'cefrj', 'glasgow', 'huliu') AND EXISTS (
    SELECT 1 FROM rung_history WHERE command LIKE 'merge %' OR command LIKE 'lexicon %' || l.source || '% from=%');
