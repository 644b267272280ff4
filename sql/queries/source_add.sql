-- Adds to publisher $1 the source at $2, whose key is $3 and site $4. $10 is a tier to pin.
WITH its_site AS (INSERT INTO site (name) VALUES ($4) ON CONFLICT DO NOTHING)
INSERT INTO source (publisher_id, url, url_key, site, title, settled, region, category, timezone, tier, tier_pinned,
                    kind, recipe, secret_header)
VALUES ($1, $2, $3, $4, $5, $6, nullif($7, ''), nullif($8, ''), nullif($9, ''), coalesce(nullif($10, ''), 'medium'),
        nullif($10, '') IS NOT NULL, $11, $12, nullif($13, ''))
RETURNING id;
