-- What the webhook must know of publisher $1.
SELECT source.id AS source_id, state = 'active' AS active, secret,
       CASE WHEN previous_until > now() THEN previous END AS previous,
       CASE WHEN previous_until > now() THEN previous_until END AS previous_until,
       ARRAY(SELECT domain FROM publisher_domain WHERE publisher_id = $1 ORDER BY domain) AS domains
FROM source JOIN webhook_secret ON source_id = source.id
WHERE publisher_id = $1 AND kind = 'webhook';
