-- Site $1 has just answered: its next turn is in $2 milliseconds at the soonest, and it is paused for $3 seconds.
-- $4 as $16 of poll_record.sql.
INSERT INTO site (name, next_request_at, paused_until)
SELECT $1, clock_timestamp() + $2 * interval '1 millisecond',
       CASE WHEN $3 > 0 THEN now() + $3 * interval '1 second' ELSE '-infinity' END
WHERE CASE WHEN $4 THEN true ELSE set_config('synchronous_commit', 'off', true) = 'off' END
ON CONFLICT (name) DO UPDATE SET next_request_at = greatest(site.next_request_at, excluded.next_request_at),
                                 paused_until = greatest(site.paused_until, excluded.paused_until);
