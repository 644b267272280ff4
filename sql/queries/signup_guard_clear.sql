-- The owner of the inbox $1 has answered.
DELETE FROM signup_guard WHERE key = $1;
