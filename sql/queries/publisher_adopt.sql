-- Publisher $1 takes the name $4 if it has none, and the domain $2 if that is free, or if its claim is proven ($3)
-- and the owner's is not.
WITH naming AS (UPDATE publisher SET name = $4, named = true WHERE id = $1 AND NOT named AND $4 IS NOT NULL)
INSERT INTO publisher_domain AS owned (domain, publisher_id, proven) VALUES ($2, $1, $3)
ON CONFLICT (domain) DO UPDATE SET publisher_id = $1, proven = true WHERE $3 AND NOT owned.proven;
