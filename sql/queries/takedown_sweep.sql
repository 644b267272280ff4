-- Removes domain $1's articles, stored or pruned, among the next $2 ids, newest first. They leave no tombstones, so
-- they can come back if the block is lifted.
WITH start AS (
    SELECT greatest((SELECT max(id) FROM article WHERE id <= sweep_from),
                    (SELECT max(id) FROM pruned_article WHERE id <= sweep_from)) AS last
    FROM blocked_domain WHERE domain = $1 FOR UPDATE
), removed AS (
    DELETE FROM article
    WHERE id > (SELECT last - $2 FROM start) AND id <= (SELECT last FROM start)
      AND CASE WHEN strpos(lower(url), split_part($1, '/', 1)) > 0 THEN $1 = ANY (url_domains(url)) END
    RETURNING 1
), forgotten AS (
    DELETE FROM pruned_article
    WHERE id > (SELECT last - $2 FROM start) AND id <= (SELECT last FROM start)
      AND CASE WHEN strpos(lower(url), split_part($1, '/', 1)) > 0 THEN $1 = ANY (url_domains(url)) END
), noted AS (
    UPDATE blocked_domain
    SET sweep_from = (SELECT last - $2 FROM start), removed = removed + (SELECT count(*) FROM removed)
    WHERE domain = $1
)
SELECT count(*) FROM removed;
