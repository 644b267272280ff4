-- Uses up the code whose key is $1.
DELETE FROM reader_move WHERE code_key = $1 AND expires_at > now() RETURNING token;
