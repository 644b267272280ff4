-- Up to $4 publishers by name, after the name $2 and the id $3. $1 is sought in names and addresses.
SELECT id, name, url, counts.*, id || '.' || left(lower(name), 100) AS cursor
FROM (SELECT id, name, url FROM publisher
      WHERE (left(lower(name), 100) COLLATE "C", id) > ($2, $3)
        AND ($1 IS NULL OR strpos(lower(name || ' ' || url), lower($1)) > 0
             OR id IN (SELECT publisher_id FROM publisher_domain WHERE strpos(domain, lower($1)) > 0))
      ORDER BY left(lower(name), 100) COLLATE "C", id LIMIT $4) AS page,
LATERAL (SELECT count(*) AS source_count, count(*) FILTER (WHERE state = 'active') AS active_count,
                count(*) FILTER (WHERE source_health(source) = 'failing') AS failing_count,
                coalesce(array_agg(DISTINCT region) FILTER (WHERE region IS NOT NULL), '{}') AS regions,
                max(polled_at) AS polled_at
         FROM source WHERE publisher_id = page.id) AS counts
ORDER BY left(lower(name), 100) COLLATE "C", id;
