-- The profiles changed after revision $1 and within $2 seconds: the latest $3 of each kind, newest first.
SELECT id, several, profile, revision
FROM unnest('{true,false}'::boolean[]) AS kind,
     LATERAL (SELECT * FROM story_profile
              WHERE several = kind AND revision > greatest($1, (extract(epoch FROM now())::bigint - $2) * 1000000)
              ORDER BY revision DESC LIMIT $3) AS latest;
