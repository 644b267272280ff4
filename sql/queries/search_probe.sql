-- Up to $8 candidates by $4, in no order, after the position ($1, $2) and from the time $3; scored as in
-- search_scan.sql. "IS TRUE" keeps the planner to the index of words.
SELECT article_id, published_at,
       CASE WHEN coalesce(words @@ (SELECT $5::tsquery), true)
            THEN search_score(words, asked.scoring, asked.nearness) ELSE -1 END AS score
FROM (SELECT $6::tsquery AS scoring, $7::tsquery AS nearness OFFSET 0) AS asked,
     LATERAL (SELECT * FROM article_search
              WHERE words @@ (SELECT $4::tsquery)
                AND ((published_at, article_id) < ($1, $2) AND published_at >= $3) IS TRUE
              LIMIT $8) AS found;
