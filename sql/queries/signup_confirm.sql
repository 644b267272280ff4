-- Subscriber $1 agrees, by way of $2. No row unless a confirmation is awaited, or a double click's first half has just made it.
WITH agreed AS (
    UPDATE subscriber
    SET state = 'active', agreed_at = now(), agreed_via = $2, ended_at = NULL, asked = 0, confirm_by = NULL
    WHERE id = $1 AND (confirm_by > now() OR state = 'active')
    RETURNING id, key
), welcomed AS (
    DELETE FROM suppression WHERE key = (SELECT key FROM agreed)
)
SELECT id FROM agreed;
