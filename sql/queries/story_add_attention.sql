-- Adds attention worth $3 clicks to the articles $1 at the times $2, and has their stories ranked again.
WITH added AS (
    INSERT INTO attention_hour (article_id, hour, clicks)
    SELECT article_id, date_trunc('hour', at, 'UTC'), sum(clicks) FROM unnest($1, $2, $3) AS given (article_id, at, clicks)
    WHERE (SELECT true FROM article WHERE id = article_id FOR KEY SHARE)
    GROUP BY 1, 2 ORDER BY 1, 2
    ON CONFLICT (article_id, hour) DO UPDATE SET clicks = attention_hour.clicks + excluded.clicks
    RETURNING article_id
)
SELECT story_queue('rank', ARRAY(SELECT DISTINCT article_id FROM added));
