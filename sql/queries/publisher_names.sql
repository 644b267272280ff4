-- The publishers whose ids $1 spells out.
SELECT id, name, url FROM publisher WHERE id = ANY ($1::bigint[]) ORDER BY name, id;
