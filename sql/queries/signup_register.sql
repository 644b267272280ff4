-- A device agrees, by way of $6. No row if its address is known with other keys than $5.
WITH agreed AS (
    INSERT INTO subscriber AS old (key, kind, service, address, push_keys, state, agreed_at, agreed_via)
    VALUES ($1, $2, $3, $4, $5, 'active', now(), $6)
    ON CONFLICT (key) DO UPDATE
    SET state = 'active', ended_at = NULL,
        agreed_at = CASE WHEN old.state = 'active' THEN old.agreed_at ELSE now() END,
        agreed_via = CASE WHEN old.state = 'active' THEN old.agreed_via ELSE $6 END
    WHERE old.push_keys IS NOT DISTINCT FROM excluded.push_keys
    RETURNING id, key
), welcomed AS (
    DELETE FROM suppression WHERE key = (SELECT key FROM agreed)
)
SELECT id FROM agreed;
