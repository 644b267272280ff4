-- Reads up to $9 articles after the position ($1, $2) and from the time $3, newest first. Gives up to $8 of those that
-- are candidates by $4, scored by $6 and $7 if they match $5; and, if it gets that far, the last one read.
-- Each tsquery is in a subquery so that it is parsed once, and not for each row.
SELECT article_id, published_at, score, is_candidate, number
FROM (SELECT *, row_number() OVER () AS number
      FROM (SELECT article_id, published_at, is_candidate,
                   CASE WHEN is_candidate AND coalesce(words @@ (SELECT $5::tsquery), true)
                        THEN search_score(words, asked.scoring, asked.nearness) ELSE -1 END AS score
            FROM (SELECT $6::tsquery AS scoring, $7::tsquery AS nearness OFFSET 0) AS asked,
                 LATERAL (SELECT *, coalesce(words @@ (SELECT $4::tsquery), true) AS is_candidate FROM article_search
                          WHERE (published_at, article_id) < ($1, $2) AND published_at >= $3
                          ORDER BY published_at DESC, article_id DESC LIMIT $9) AS newest
            OFFSET 0) AS scored) AS numbered
WHERE is_candidate OR number = $9
LIMIT $8;
