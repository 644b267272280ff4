-- No row if the name $1 is taken.
INSERT INTO account (name, role, password_hash) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id;
