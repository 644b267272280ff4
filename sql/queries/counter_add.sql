-- Adds $2 to the counters named $1, in one order, so that two jobs cannot deadlock.
INSERT INTO counter
SELECT name, amount FROM unnest($1, $2) AS given (name, amount) WHERE amount > 0 ORDER BY name
ON CONFLICT (name) DO UPDATE SET value = counter.value + excluded.value;
