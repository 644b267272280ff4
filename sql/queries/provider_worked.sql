-- Provider $1 has taken a message.
UPDATE provider SET failures = 0 WHERE name = $1 AND failures > 0;
