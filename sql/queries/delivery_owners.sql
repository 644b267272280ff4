-- Locks the batches $1, and says whose message is at each of the places $2 in them, in the order given.
WITH locked AS MATERIALIZED (
    SELECT id, campaign_id, subscriber_ids || '{}'::bigint[] AS ids -- the copy is read from its own storage only once
    FROM batch WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE
)
SELECT campaign_id, ids[place + 1] AS subscriber_id,
       coalesce((SELECT tracked FROM subscriber WHERE id = ids[place + 1]), false) AS tracked
FROM unnest($1, $2) WITH ORDINALITY AS given (batch_id, place, turn) LEFT JOIN locked ON locked.id = batch_id
ORDER BY turn;
