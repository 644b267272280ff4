-- Makes the rows of site $1, which we no longer follow, our own.
WITH gone AS (DELETE FROM peer WHERE name = $1 RETURNING name)
SELECT site_adopt(gone.name, home.name) FROM gone, home;
