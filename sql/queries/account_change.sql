-- Gives account $1 the role $2 or the password $3.
UPDATE account SET role = coalesce($2, role), password_hash = coalesce($3, password_hash) WHERE id = $1;
