-- Of the last 1,000 articles stored, and for the delays those of the last six hours. What a source had published
-- before it was added says nothing of our speed.
SELECT extract(epoch FROM now() - max(first_seen_at))::float8 AS newest_article_age_seconds,
       percentile_disc(0.5) WITHIN GROUP (ORDER BY delay) AS article_delay_median_seconds,
       percentile_disc(0.95) WITHIN GROUP (ORDER BY delay) AS article_delay_p95_seconds
FROM (SELECT first_seen_at,
             CASE WHEN first_seen_at > now() - interval '6 hours'
                       AND published_at >= (SELECT created_at FROM source WHERE id = origin_id)
                  THEN greatest(0, extract(epoch FROM first_seen_at - published_at))::float8 END AS delay
      FROM article ORDER BY id DESC LIMIT 1000) AS recent;
