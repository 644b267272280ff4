-- The last $2 hours or days, as $1 says. A day's delay is the mean of its hours' medians, weighted by their articles.
SELECT began_at, coalesce(sum(articles), 0)::bigint AS articles, coalesce(sum(clicks), 0)::bigint AS clicks,
       (sum(delay_median * articles) / nullif(sum(articles) FILTER (WHERE delay_median IS NOT NULL), 0))::bigint
           AS delay_seconds
FROM (VALUES (('1 ' || $1)::interval)) AS steps (step)
     CROSS JOIN generate_series(date_trunc($1, now()) - ($2 - 1) * step, now(), step) AS began_at
     LEFT JOIN activity_hour ON hour >= began_at AND hour < began_at + step
GROUP BY began_at ORDER BY began_at;
