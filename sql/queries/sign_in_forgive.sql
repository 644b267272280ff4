-- Takes back $2 of the attempts counted against $1.
UPDATE sign_in_attempt SET attempts = greatest(0, attempts - $2) WHERE key = $1;
