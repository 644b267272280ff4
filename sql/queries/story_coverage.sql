-- The first article of story $1 and its newest, $2 in all, oldest first.
WITH every AS (SELECT id, published_at FROM story_now($1) AS present, story_articles(present.story_id))
SELECT shown.*
FROM ((SELECT id FROM every ORDER BY published_at, id LIMIT 1)
      UNION
      (SELECT id FROM every ORDER BY published_at DESC, id DESC LIMIT $2 - 1)) AS chosen,
     LATERAL (SELECT * FROM article_shown WHERE id = chosen.id OFFSET 0) AS shown
ORDER BY published_at, shown.id;
