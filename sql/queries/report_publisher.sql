-- Publisher $1.
SELECT publisher.id, name, publisher.url,
       ARRAY(SELECT domain FROM publisher_domain WHERE publisher_id = $1 ORDER BY domain) AS domains,
       own_limit AS shows, shows AS shows_in_force, publisher.created_at, issued_at AS secret_issued_at,
       CASE WHEN previous_until > now() THEN previous_until END AS old_secret_until
FROM publisher
LEFT JOIN source ON publisher_id = $1 AND kind = 'webhook'
LEFT JOIN webhook_secret ON source_id = source.id
WHERE publisher.id = $1;
