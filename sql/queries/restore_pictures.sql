-- Squares the pictures whose names start with $1 with the files $2 in their folder, of which each needs $3. One that
-- lacks a file is taken off its articles and made again. Gives their number, and the files that are no picture's.
WITH files AS (
    SELECT file, split_part(file, '-', 1) COLLATE "C" AS name FROM unnest($2) AS file
), lost AS (
    UPDATE picture SET stored = false
    WHERE name = ANY (ARRAY(SELECT name FROM picture WHERE name >= $1 AND name < $1 || '~' AND stored
                            EXCEPT SELECT name FROM files GROUP BY name HAVING count(*) >= $3))
    RETURNING name
), bared AS (
    UPDATE article SET thumbnail = NULL WHERE thumbnail = ANY (ARRAY(SELECT name FROM lost)) RETURNING id, published_at
), queued AS (
    INSERT INTO task (queue, subject, state_at) SELECT 'thumbs', id, picture_turn(published_at) FROM bared
)
SELECT (SELECT count(*) FROM lost) AS lost,
       ARRAY(SELECT file FROM files WHERE NOT EXISTS (SELECT FROM picture WHERE name = files.name)) AS strays;
