-- Sets the option $1 to $2, or with NULL removes it.
WITH removed AS (DELETE FROM site_option WHERE name = $1 AND $2 IS NULL)
INSERT INTO site_option SELECT $1, $2 WHERE $2 IS NOT NULL
ON CONFLICT (name) DO UPDATE SET value = $2;
