-- Notes that the pages $1 had $3 likes in the hours $2, and no others any since $4. Gives what that changes.
WITH current AS (
    SELECT hour, article_id, sum(likes)::bigint AS likes
    FROM unnest($1, $2, $3) AS given (key, hour, likes),
         LATERAL (SELECT coalesce((SELECT id FROM article WHERE url_key = key),
                                  (SELECT article_id FROM article_alias WHERE url_key = key)) AS article_id
                  OFFSET 0) AS found
    WHERE article_id IS NOT NULL GROUP BY 1, 2
), changed AS (
    SELECT hour, article_id, sum(likes)::bigint AS change FROM (
        TABLE current UNION ALL SELECT hour, article_id, -likes FROM like_hour WHERE hour >= $4
    ) AS both_sides GROUP BY 1, 2 HAVING sum(likes) <> 0
), noted AS (
    INSERT INTO like_hour TABLE changed
    ON CONFLICT (hour, article_id) DO UPDATE SET likes = like_hour.likes + excluded.likes
), passed AS (
    DELETE FROM like_hour WHERE hour < $4 - interval '1 day'
)
TABLE changed;
