-- Forgets every address that gave no picture, and offers again each task that is waiting or came to nothing.
WITH forgotten AS (
    DELETE FROM picture_finding WHERE kind NOT IN ('claimed', 'picture')
), offered AS (
    UPDATE task
    SET state = 'ready', attempts = 0, result = NULL,
        state_at = coalesce((SELECT picture_turn(published_at) FROM article WHERE id = subject), '-infinity')
    WHERE queue = 'thumbs' AND state IN ('delayed', 'done', 'dead')
    RETURNING 1
)
SELECT count(*) FROM offered;
