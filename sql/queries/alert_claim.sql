-- Takes a story that broke in the last $1 seconds, and of which no part has had an alert.
INSERT INTO alerted_story (story_id)
SELECT id FROM story
WHERE broke_at > now() - $1 * interval '1 second' AND breaking_until > now() AND NOT hidden
  AND id <> ALL (ARRAY(SELECT present.story_id FROM alerted_story, story_now(alerted_story.story_id) AS present))
  AND NOT EXISTS (SELECT FROM alerted_story WHERE story_id = story.id)
ORDER BY broke_at LIMIT 1
ON CONFLICT DO NOTHING
RETURNING story_id;
