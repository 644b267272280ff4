-- How many likes of voter $1 (or of all), from $2 to $3, now count.
SELECT count(*) FROM standing
WHERE liked AND ($1 IS NULL OR voter = $1) AND stamp >= coalesce($2, '-infinity') AND stamp < coalesce($3, 'infinity');
