-- Counts the last two hours afresh and, once in a quarter of an hour, the last two days; those also while a new
-- source brings its older articles. These say nothing of our speed, so they are left out of the delay.
WITH span AS (
    SELECT date_trunc('hour', now())
           - CASE WHEN EXISTS (SELECT FROM activity_hour WHERE hour = date_trunc('hour', now()) - interval '24 hours'
                                                           AND counted_at > now() - interval '15 minutes')
                       AND (SELECT created_at > now() - interval '15 minutes' FROM source ORDER BY id DESC LIMIT 1) IS NOT TRUE
                  THEN interval '1 hour' ELSE interval '48 hours' END AS first
), published AS (
    SELECT date_trunc('hour', published_at) AS hour, count(*) AS articles,
           percentile_disc(0.5) WITHIN GROUP (ORDER BY greatest(0, extract(epoch FROM first_seen_at - published_at)))
               FILTER (WHERE published_at >= (SELECT created_at FROM source WHERE id = origin_id)) AS delay_median
    FROM article WHERE published_at >= (SELECT first FROM span) GROUP BY 1
), clicked AS (
    SELECT hour, sum(clicks) AS clicks FROM click_hour WHERE hour >= (SELECT first FROM span) GROUP BY 1
), expired AS (
    DELETE FROM activity_hour WHERE hour < now() - interval '31 days'
)
INSERT INTO activity_hour
SELECT hour, coalesce(articles, 0), coalesce(clicks, 0), delay_median, now()
FROM generate_series((SELECT first FROM span), now(), interval '1 hour') AS hour
     LEFT JOIN published USING (hour) LEFT JOIN clicked USING (hour)
ORDER BY hour
ON CONFLICT (hour) DO UPDATE
SET articles = excluded.articles, clicks = excluded.clicks, delay_median = excluded.delay_median, counted_at = now();
