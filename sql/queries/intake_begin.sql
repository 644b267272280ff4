-- What ingest needs of source $1. Advisory lock kind 3: a publisher's articles. Kind 5: everyone's, which is shared
-- unless $2, when this batch has already lost a race with another publisher's and must not lose again.
SELECT publisher_id, region, category,
       ARRAY(SELECT domain FROM publisher_domain WHERE publisher_id = source.publisher_id) AS domains,
       ARRAY(SELECT part.domain FROM publisher_domain AS whole JOIN publisher_domain AS part
             ON part.domain > whole.domain || '/' AND part.domain < whole.domain || '0'
             WHERE whole.publisher_id = source.publisher_id AND part.publisher_id <> source.publisher_id) AS ceded,
       (SELECT min(domain) FROM blocked_domain) IS NOT NULL AS some_domain_is_blocked,
       CASE WHEN $2 THEN pg_advisory_xact_lock(5, 0) ELSE pg_advisory_xact_lock_shared(5, 0) END,
       pg_advisory_xact_lock(3, (publisher_id % 2147483647)::integer),
       topic_edition() -- last, so that it is read once the locks are held
FROM source WHERE id = $1;
