-- Erases whoever has the key $1, and the words of what was written to them alone. Batches keep an id that is nobody's.
WITH removed AS (
    DELETE FROM subscriber WHERE key = $1 RETURNING id
), blanked AS (
    UPDATE campaign SET title = '(erased)', body = '', url = NULL, request = NULL
    WHERE subscriber_id = (SELECT id FROM removed)
), suppressed AS (
    INSERT INTO suppression VALUES ($1) ON CONFLICT DO NOTHING
)
SELECT count(*) FROM removed;
