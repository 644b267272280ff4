-- What ranks the stories of the articles (or earlier stories) $1: the newest $2 articles of each, grouped by story and
-- then by publisher, oldest first. A story with none left has one row without an article.
-- `heat` is clicks that halve every $3 seconds. `backlog`: it came in its source's first fetch, which matters only
-- while it is new.
SELECT present.story_id, publisher_id, published_at, regions, categories, 'sponsored' = ANY (labels) AS sponsored,
       clicks, heat,
       CASE WHEN published_at > now() - interval '1 hour' AND (SELECT kind <> 'webhook' FROM source WHERE id = origin_id)
            THEN (SELECT true FROM listing
                  WHERE source_id = origin_id AND article_id < member.id
                    AND (SELECT first_seen_at FROM article WHERE id = article_id) < member.first_seen_at LIMIT 1) IS NULL
            ELSE false END AS backlog
FROM (SELECT DISTINCT story_id FROM unnest($1) AS given (id), story_now(given.id)) AS present
LEFT JOIN LATERAL (SELECT id, publisher_id, published_at, first_seen_at, origin_id, regions, categories, labels
                   FROM story_articles(present.story_id) ORDER BY published_at DESC LIMIT $2) AS member ON true,
LATERAL (SELECT sum(clicks) AS clicks,
                sum(clicks * 0.5 ^ least(greatest(date_part('epoch', now() - hour) - 1800, 0) / $3, 100)) AS heat
         FROM (SELECT hour, clicks::float8 FROM click_hour WHERE article_id = member.id
               UNION ALL
               SELECT hour, clicks FROM attention_hour WHERE article_id = member.id) AS hours) AS attention
ORDER BY 1, 2, 3;
