-- Whether $1 is the only admin. The locks keep two admins from each removing the other.
SELECT coalesce(bool_and(id = $1), false) AS is_last
FROM (SELECT id FROM account WHERE role = 'admin' ORDER BY id FOR NO KEY UPDATE) AS admins;
