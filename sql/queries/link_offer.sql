-- Source $1 lists these links, in the reply to its link $2 or else to its poll. An article (role 0) is due only the
-- first time, a sitemap (1) whenever it may have changed, and a next page (2) always. Gives how many became due.
-- Links that have not been listed for long are forgotten.
WITH offered AS (
    SELECT DISTINCT ON (key) *
    FROM unnest($3, $4, $5, $6, $7, $8, $9, $10)
         WITH ORDINALITY AS given (key, role, depth, url, stated_at, title, image, body_key, position)
    ORDER BY key, position
), forgotten AS (
    DELETE FROM source_link
    WHERE source_id = $1 AND id IS DISTINCT FROM $2 AND key NOT IN (SELECT key FROM offered)
      AND listed_at < now() - CASE WHEN due_at IS NULL THEN interval '90 days' ELSE interval '7 days' END
), due AS (
    INSERT INTO source_link AS old (source_id, key, role, depth, url, stated_at, title, image, body_key, walk_began_at)
    SELECT $1, key, role, depth, url, stated_at, title, image, body_key,
           coalesce((SELECT walk_began_at FROM source_link WHERE id = $2), now())
    FROM offered ORDER BY position
    ON CONFLICT (source_id, key) DO UPDATE
    SET listed_at = now(), due_at = now(), attempts = 0, depth = excluded.depth, stated_at = excluded.stated_at,
        body_key = CASE WHEN old.role = 2 THEN excluded.body_key ELSE old.body_key END,
        walk_began_at = least(excluded.walk_began_at, CASE WHEN old.outcome = 'failed' OR old.due_at IS NOT NULL
                                                           THEN old.walk_began_at END)
    -- A lastmod is often only a day, so a recent one that has not changed proves nothing.
    WHERE old.role = 2 OR (old.role = 1 AND (old.outcome = 'read' AND old.stated_at = excluded.stated_at
                                             AND old.stated_at < old.tried_at - interval '2 days') IS NOT TRUE)
    RETURNING key
), still_listed AS (
    UPDATE source_link SET listed_at = now()
    WHERE source_id = $1 AND listed_at < now() - interval '1 day'
      AND key = ANY (ARRAY(SELECT key FROM offered EXCEPT SELECT key FROM due))
)
SELECT count(*) FROM due;
