-- The article with id $1, or at the address whose key is $2. Waits for its publisher's turn, as intake_begin.sql does.
SELECT id, pg_advisory_xact_lock(3, (publisher_id % 2147483647)::integer)
FROM article
WHERE id = coalesce($1, (SELECT id FROM article WHERE url_key = $2),
                    (SELECT article_id FROM article_alias WHERE url_key = $2));
