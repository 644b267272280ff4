-- Provider $1 has asked for $2 seconds' rest, in the words $3.
INSERT INTO provider (name, paused_until, slow_until, why_paused)
VALUES ($1, now() + $2 * interval '1 second', now() + ($2 + 60) * interval '1 second', $3)
ON CONFLICT (name) DO UPDATE
SET paused_until = greatest(provider.paused_until, excluded.paused_until),
    slow_until = greatest(provider.slow_until, excluded.slow_until), why_paused = $3;
