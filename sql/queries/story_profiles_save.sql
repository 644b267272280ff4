-- Saves the profiles $3 of the stories $1, which have several articles where $2 says so, at a revision later than $4.
WITH next AS (
    SELECT greatest($4 + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint) AS revision
), saved AS (
    INSERT INTO story_profile (id, revision, several, profile)
    SELECT id, revision, several, profile FROM next, unnest($1, $2, $3) AS given (id, several, profile)
    ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, several = excluded.several, profile = excluded.profile
)
SELECT revision FROM next;
