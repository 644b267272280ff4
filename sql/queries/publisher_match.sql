-- The publisher of a feed that says it belongs to the domain $1 and is served from the site $2. $3 is whether that
-- is proven. $4 is a name that the operator gave, which decides; a publisher with no name yet can take it.
-- $5: the feed is on the same site as $1, so sharing that with its owner shows nothing.
SELECT publisher.id
FROM publisher LEFT JOIN publisher_domain AS owned ON owned.domain = $1 AND owned.publisher_id = publisher.id
WHERE publisher.id = ANY (ARRAY(SELECT id FROM publisher WHERE home = $1
                                UNION ALL SELECT publisher_id FROM publisher_domain WHERE domain = $1))
  AND CASE WHEN $4 IS NOT NULL AND named THEN lower(name) = lower($4)
           WHEN owned.proven AND ($3 OR $5) THEN $3
           ELSE EXISTS (SELECT FROM source WHERE publisher_id = publisher.id AND site = $2)
      END
ORDER BY owned.proven DESC NULLS LAST, publisher.id
LIMIT 1;
