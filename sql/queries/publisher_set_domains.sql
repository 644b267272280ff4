-- Makes $2 the only domains of publisher $1, whoever had them. Its feeds are read again, changed or not, to claim
-- the articles that are now its own.
WITH others AS (DELETE FROM publisher_domain WHERE publisher_id = $1 AND domain <> ALL ($2)),
     unread AS (UPDATE source SET body_key = NULL, fetched_at = NULL WHERE publisher_id = $1)
INSERT INTO publisher_domain (domain, publisher_id, proven) SELECT DISTINCT unnest($2), $1, true
ON CONFLICT (domain) DO UPDATE SET publisher_id = $1, proven = true;
