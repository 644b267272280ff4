-- The arguments are those of picture_attach().
SELECT picture_attach($1, $2, $3, $4);
