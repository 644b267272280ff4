-- The stories that are pinned or hidden.
SELECT marked.id, title, bool_or(pinned) AS pinned, bool_or(NOT pinned) AS hidden
FROM (SELECT present.story_id AS id, true AS pinned FROM story_pin, story_now(story_pin.story_id) AS present
      WHERE unpinned IS NULL
      UNION ALL
      SELECT id, false FROM story WHERE hidden) AS marked,
     LATERAL (SELECT title FROM story_articles(marked.id) ORDER BY published_at, id LIMIT 1) AS first
GROUP BY 1, 2
ORDER BY 1 DESC;
