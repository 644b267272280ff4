-- Limits the whole site to $1, unless that is NULL, and gives its limit.
SELECT coalesce($1, (SELECT value FROM site_option WHERE name = 'limit'), 'full') AS shows,
       CASE WHEN $1 IS NOT NULL THEN site_limit($1) END;
