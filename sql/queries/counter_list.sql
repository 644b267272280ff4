-- The counters named $1, in that order.
SELECT value FROM unnest($1) WITH ORDINALITY AS given (name, place) LEFT JOIN counter USING (name) ORDER BY place;
