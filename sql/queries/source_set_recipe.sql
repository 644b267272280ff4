-- Source $1 is now read as kind $2, by recipe $3, with the secret header $4. It is read afresh at once: a poll under way
-- is overtaken, and the links that gave no article may be tried again.
WITH unread AS (DELETE FROM source_link WHERE source_id = $1 AND (role > 0 OR outcome IS DISTINCT FROM 'read'))
UPDATE source
SET kind = $2, recipe = $3, secret_header = $4, etag = NULL, last_modified = NULL, body_key = NULL, fetched_at = NULL,
    next_poll_at = least(next_poll_at, now()), claim = claim + 1, leased_until = '-infinity'
WHERE id = $1;
