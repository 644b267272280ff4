-- Every account, or only $1.
SELECT id, name, role, created_at, signed_in_at FROM account WHERE $1 IS NULL OR id = $1 ORDER BY name;
