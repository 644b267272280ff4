-- Sets the secret $2 and origins $3 of partner $1, later than any site that we have heard from. $4 is this site.
INSERT INTO partner_version
SELECT $1, coalesce((SELECT name FROM home), $4), greatest(now(), max(stamp) + interval '1 microsecond'), $2, $3
FROM partner_version WHERE name = $1
ON CONFLICT (name, site) DO UPDATE SET stamp = excluded.stamp, secret = $2, origins = $3;
