-- For each of the articles $1, in that order, where its picture may come from. The id is NULL for one that is gone or
-- may show none. An article of the origin rank $2 was read from its page, which need not be fetched again.
SELECT found.*
FROM unnest($1) WITH ORDINALITY AS asked (id, position)
LEFT JOIN LATERAL (SELECT id, published_at, image_url, CASE WHEN origin_rank <> $2 THEN url END AS page_url,
                          thumbnail IS NOT NULL AS has_picture
                   FROM article
                   WHERE id = asked.id AND (SELECT shows FROM publisher WHERE id = publisher_id) <> 'headlines'
                   OFFSET 0) AS found ON true
ORDER BY position;
