-- Lets the mail address $2, whose key is $1, be confirmed for $3 days. No row if its owner has complained.
INSERT INTO subscriber AS old (key, kind, state, address, asked_at, asked, confirm_by)
VALUES ($1, 'email', 'pending', $2, now(), 1, now() + $3 * interval '1 day')
ON CONFLICT (key) DO UPDATE
SET asked_at = now(), asked = least(old.asked + 1, 1000),
    confirm_by = CASE WHEN old.state <> 'active' THEN excluded.confirm_by END
WHERE old.state <> 'complained'
RETURNING id, state = 'active' AS is_active;
