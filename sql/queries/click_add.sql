-- Adds clicks on the articles $1, made at the times $2. Clicks on an article that is gone are dropped.
INSERT INTO click_hour (article_id, hour, clicks)
SELECT article_id, hour, clicks
FROM (SELECT article_id, date_trunc('hour', at, 'UTC') AS hour, count(*) AS clicks
      FROM unnest($1, $2) AS click (article_id, at) GROUP BY 1, 2) AS counted
WHERE (SELECT true FROM article WHERE id = article_id)
ORDER BY 1, 2
ON CONFLICT (article_id, hour) DO UPDATE SET clicks = click_hour.clicks + excluded.clicks;
