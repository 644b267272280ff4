-- The account with the id $1 or the name $2.
SELECT id, name, role, password_hash FROM account WHERE id = $1 OR name = $2;
