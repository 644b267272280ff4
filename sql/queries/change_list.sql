-- Up to $3 changes before the id $2, newest first. A search for $1 goes back 100,000.
SELECT * FROM (SELECT * FROM change_record WHERE id < $2 ORDER BY id DESC LIMIT 100000) AS recent
WHERE $1 IS NULL OR strpos(lower(concat_ws(' ', actor, replace(action, '_', ' '), subject, detail)), lower($1)) > 0
ORDER BY id DESC LIMIT $3;
