-- The newest $2 subscribers below the id $1: with the key $3, of the kind $4 and in the state $5, where those are given.
SELECT id, kind AS channel, address, state, regions, topics, agreed_at, agreed_via
FROM subscriber
WHERE id = ANY (ARRAY((SELECT id FROM subscriber WHERE key = $3 AND id < $1)
                      UNION ALL
                      (SELECT id FROM subscriber
                       WHERE $3 IS NULL AND id < $1 AND kind = coalesce($4, kind) AND state = coalesce($5, state)
                       ORDER BY id DESC LIMIT $2)))
  AND kind = coalesce($4, kind) AND state = coalesce($5, state)
ORDER BY id DESC;
