-- Notes that profile $1 is still in use.
UPDATE reader SET used_at = now() WHERE key = $1;
