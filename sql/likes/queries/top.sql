-- The $2 most liked entities whose host is in one of the ranges $1 to $3.
SELECT url, likes FROM (
    SELECT DISTINCT ON (id) id, url FROM unnest($1, $3) AS hosts (first, last)
    JOIN entity ON host BETWEEN first AND last ORDER BY id, site
) AS theirs, LATERAL (SELECT sum(likes) AS likes FROM tally WHERE entity = id) AS counted
WHERE likes > 0 ORDER BY likes DESC, url LIMIT $2;
