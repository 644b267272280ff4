-- The campaign that was created under the key $1.
SELECT id, request FROM campaign WHERE key = $1;
