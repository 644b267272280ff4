-- The arguments are those of provider_allow().
SELECT * FROM provider_allow($1, $2, $3, $4, $5, $6);
