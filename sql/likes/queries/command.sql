-- Orders, as $1, that the votes of voter $3 (or of all) from $4 to $5 be voided, or erased ($2). $6 is this site.
INSERT INTO command
VALUES ($1, coalesce((SELECT name FROM home), $6), $2, $3, coalesce($4, '-infinity'), coalesce($5, 'infinity'));
