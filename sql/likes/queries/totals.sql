-- This site's name, and how much it holds.
SELECT (SELECT name FROM home) AS site, coalesce(sum(likes), 0)::bigint AS likes, count(*) AS entities,
       (SELECT count(*) FROM partner) AS partners
FROM (SELECT sum(likes) AS likes FROM tally GROUP BY entity) AS counted WHERE likes > 0;
