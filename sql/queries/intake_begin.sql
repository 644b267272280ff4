-- What ingest needs of source $1. Advisory lock kind 3: a publisher's articles.
SELECT publisher_id, region, category,
       ARRAY(SELECT domain FROM publisher_domain WHERE publisher_id = source.publisher_id) AS domains,
       pg_advisory_xact_lock(3, (publisher_id % 2147483647)::integer)
FROM source WHERE id = $1;
