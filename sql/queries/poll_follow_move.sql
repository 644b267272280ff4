-- Moves source $1, under claim $2, to the address $3, whose key is $4 and site $5.
WITH its_site AS (INSERT INTO site (name) VALUES ($5) ON CONFLICT DO NOTHING)
UPDATE source SET url = $3, url_key = $4, site = $5 WHERE id = $1 AND claim = $2;
