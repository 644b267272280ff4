-- Removes up to $3 profiles of each kind that have not changed for $1 seconds, and as many editions that were
-- replaced $2 seconds ago. Counts them.
WITH profiles AS (
    DELETE FROM story_profile
    WHERE id = ANY (ARRAY(SELECT id FROM unnest('{false,true}'::boolean[]) AS kind,
                          LATERAL (SELECT id FROM story_profile
                                   WHERE several = kind AND revision < (extract(epoch FROM now())::bigint - $1) * 1000000
                                   ORDER BY revision LIMIT $3 FOR UPDATE SKIP LOCKED) AS old))
    RETURNING 1
), editions AS (
    DELETE FROM story_edition
    WHERE ctid = ANY (ARRAY(SELECT ctid FROM story_edition WHERE replaced_at < now() - $2 * interval '1 second'
                            ORDER BY replaced_at LIMIT $3 FOR UPDATE SKIP LOCKED))
    RETURNING 1
)
SELECT (SELECT count(*) FROM profiles) + (SELECT count(*) FROM editions);
