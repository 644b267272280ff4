-- The $4 stories of view $1 that follow the position ($2, $3), other than the hidden and $6. A story stands where its
-- newest article in the view does, of those with ids up to $5, so that a later article does not move it.
SELECT story_id, published_at, id
FROM ((SELECT published_at, id FROM article WHERE $1 = 'all' AND (published_at, id) < ($2, $3) ORDER BY 1 DESC, 2 DESC)
      UNION ALL
      (SELECT published_at, article_id FROM placement WHERE view = $1 AND (published_at, article_id) < ($2, $3)
       ORDER BY 1 DESC, 2 DESC)) AS placed,
     LATERAL (SELECT coalesce(story_id, id) AS story_id FROM article WHERE id = placed.id OFFSET 0) AS own
WHERE id <= $5 AND story_id <> ALL ($6)
  AND (SELECT hidden FROM story WHERE story.id = own.story_id) IS NOT TRUE
  AND (SELECT true FROM story_articles(own.story_id) AS later
       WHERE (later.published_at, later.id) > (placed.published_at, placed.id) AND later.id <= $5
         AND is_in_view(regions, categories, $1) LIMIT 1) IS NULL
ORDER BY published_at DESC, id DESC
LIMIT $4;
