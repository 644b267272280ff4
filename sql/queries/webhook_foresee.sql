-- For each address $1, whose key is in $2: the article that is there, and whether one was removed from there.
SELECT coalesce((SELECT id FROM article WHERE url_key = asked.key),
                (SELECT article_id FROM article_alias WHERE url_key = asked.key)) AS id,
       EXISTS (SELECT FROM tombstone WHERE key = asked.key) AS buried,
       EXISTS (SELECT FROM blocked_domain WHERE domain = ANY (url_domains(asked.url))) AS blocked
FROM unnest($1, $2) WITH ORDINALITY AS asked (url, key, position)
ORDER BY position;
