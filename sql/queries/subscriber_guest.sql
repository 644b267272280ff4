-- The subscriber with the key $1. If there is none, and the mail address $2 is given and not suppressed, a pending one.
WITH added AS (
    INSERT INTO subscriber (key, kind, state, address)
    SELECT $1, 'email', 'pending', $2 WHERE $2 IS NOT NULL AND NOT EXISTS (SELECT FROM suppression WHERE key = $1)
    ON CONFLICT (key) DO NOTHING
    RETURNING id, state
)
SELECT id, state FROM added UNION ALL SELECT id, state FROM subscriber WHERE key = $1;
