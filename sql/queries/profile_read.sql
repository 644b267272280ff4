-- The profile whose key is $1.
SELECT * FROM reader WHERE key = $1;
