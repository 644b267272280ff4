-- Makes the stories $1 part of the stories $2. Those for which $3 holds leave an alias; the others were one new article,
-- which leads to its story itself. A map stands in for a join, which could be planned as a pass over the archive.
WITH given AS (
    SELECT * FROM unnest($1, $2, $3) AS given (old, new, aliased)
), map AS (
    SELECT jsonb_object_agg(old, new) AS map FROM given
), moved AS (
    UPDATE article SET story_id = ((SELECT map FROM map) -> coalesce(story_id, id)::text)::bigint
    WHERE id = ANY (ARRAY(SELECT id FROM given, LATERAL (SELECT id FROM story_articles(old) OFFSET 0) AS member))
), redirected AS (
    UPDATE story_alias SET story_id = ((SELECT map FROM map) -> story_id::text)::bigint WHERE story_id = ANY ($1)
), aliased AS (
    INSERT INTO story_alias (id, story_id) SELECT old, new FROM given WHERE aliased ON CONFLICT DO NOTHING
), ended AS (
    DELETE FROM story WHERE id = ANY ($1) RETURNING *
)
INSERT INTO story (id, hidden, broke_at, breaking_until)
SELECT ((SELECT map FROM map) -> id::text)::bigint, bool_or(hidden), min(broke_at), max(breaking_until)
FROM ended GROUP BY 1
ON CONFLICT (id) DO UPDATE
SET hidden = story.hidden OR excluded.hidden, broke_at = least(story.broke_at, excluded.broke_at),
    breaking_until = greatest(story.breaking_until, excluded.breaking_until);
