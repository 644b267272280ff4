-- As top.sql, by the likes given since $4.
SELECT url, likes
FROM (SELECT entity, count(*) AS likes FROM standing WHERE liked AND stamp >= $4 GROUP BY entity) AS recent,
     LATERAL (SELECT host, url FROM entity WHERE id = recent.entity ORDER BY site LIMIT 1) AS named
WHERE EXISTS (SELECT FROM unnest($1, $3) AS hosts (first, last) WHERE host BETWEEN first AND last)
ORDER BY likes DESC, url LIMIT $2;
