-- Blocks the domain $1 for the reason $2, and pauses the sources there. Gives their number.
WITH blocked AS (
    INSERT INTO blocked_domain AS old (domain, reason) VALUES ($1, $2)
    ON CONFLICT (domain) DO UPDATE SET reason = coalesce($2, old.reason), sweep_from = excluded.sweep_from
), paused AS (
    UPDATE source SET state = 'paused'
    WHERE state = 'active' AND strpos(lower(url), split_part($1, '/', 1)) > 0 AND $1 = ANY (url_domains(url))
    RETURNING 1
)
SELECT count(*) FROM paused;
