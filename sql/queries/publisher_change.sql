-- Sets publisher $1's name to $2 and its address to $3. NULL leaves either as it is.
UPDATE publisher SET name = coalesce($2, name), named = named OR $2 IS NOT NULL, url = coalesce($3, url)
WHERE id = $1;
