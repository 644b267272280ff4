-- The articles that the keys $2 lead to, with what source $1 last said of each, and a row for the keys that have a
-- tombstone. Keys come in fours: two addresses, a guid, a content key.
WITH hit AS (
    SELECT found.article_id, array_agg(position - 1) AS keys
    FROM unnest($2) WITH ORDINALITY AS asked (key, position),
    LATERAL (SELECT id FROM article WHERE (position - 1) % 4 < 2 AND url_key = asked.key
             UNION ALL
             SELECT article_id FROM article_alias WHERE (position - 1) % 4 < 2 AND url_key = asked.key
             UNION ALL
             (SELECT article_id FROM listing WHERE (position - 1) % 4 = 2 AND source_id = $1 AND guid_key = asked.key
              LIMIT 2)
             UNION ALL
             (SELECT id FROM article WHERE (position - 1) % 4 = 3 AND content_key = asked.key LIMIT 8)
             UNION ALL
             SELECT NULL FROM tombstone WHERE tombstone.key = asked.key) AS found (article_id)
    WHERE asked.key IS NOT NULL
    GROUP BY found.article_id
)
SELECT hit.keys, hit.article_id IS NULL AS buried, known.*
FROM hit LEFT JOIN LATERAL (
    SELECT id, article.xmin::text::bigint AS version, published_at, publisher_id, origin_id, origin_rank, url_key,
           content_key, url, title, summary, author, language, image_url, content, stated, regions,
           coalesce(sourced, '{}') AS sourced, tags, media, guid_key, item_key
    FROM article LEFT JOIN listing ON listing.article_id = hit.article_id AND listing.source_id = $1
    WHERE article.id = hit.article_id
    OFFSET 0 -- keeps this a look-up by key, whatever the planner thinks of the table's size
) AS known ON true
WHERE hit.article_id IS NULL OR known.id IS NOT NULL;
