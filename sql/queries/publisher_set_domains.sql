-- Makes $2 the only domains of publisher $1, whoever had them.
WITH others AS (DELETE FROM publisher_domain WHERE publisher_id = $1 AND domain <> ALL ($2))
INSERT INTO publisher_domain (domain, publisher_id, proven) SELECT DISTINCT unnest($2), $1, true
ON CONFLICT (domain) DO UPDATE SET publisher_id = $1, proven = true;
