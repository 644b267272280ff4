-- The likes given since $1 that still stand, by entity and hour: the $2 largest.
SELECT entity, date_trunc('hour', least(stamp, now()), 'UTC') AS hour, count(*) AS likes
FROM standing WHERE liked AND stamp >= $1 GROUP BY 1, 2 ORDER BY 3 DESC, 2 DESC, 1 LIMIT $2;
