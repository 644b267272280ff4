-- Provider $1 took nothing, for the reason $3. From the third time in a row it is left alone: for $2 seconds, and twice
-- as long each time up to 32 times that. Failures that were under way when a pause began do not lengthen it.
INSERT INTO provider (name, failures) VALUES ($1, 1)
ON CONFLICT (name) DO UPDATE
SET failures = least(provider.failures + 1, 8), why_paused = $3,
    paused_until = now() + CASE WHEN provider.failures >= 2 THEN $2 << (least(provider.failures, 7) - 2) ELSE 0 END
                           * interval '1 second'
WHERE provider.paused_until <= now();
