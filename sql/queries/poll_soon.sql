-- Makes source $1 due, unless it is failing, and so waits for another reason.
UPDATE source SET next_poll_at = least(next_poll_at, now()) WHERE id = $1 AND failures = 0;
