-- Records that voter $1 likes entity $2, or not ($3), and gives its count. $4 and $5 are its host and address, and $6
-- this site's name in case the database has none. The stamp is later than any of theirs that we have seen, so a clock
-- that is ahead elsewhere cannot undo the vote. A repeat is stamped too: another site may hold an opposite vote that
-- has not reached us.
WITH here AS MATERIALIZED (
    SELECT coalesce((SELECT name FROM home), $6) AS site, before.stamp, coalesce(before.liked, false) AS liked
    FROM (SELECT) AS one LEFT JOIN standing AS before ON voter = $1 AND entity = $2
), named AS (
    INSERT INTO entity SELECT $2, site, $4, $5 FROM here ON CONFLICT DO NOTHING
), voted AS (
    INSERT INTO vote SELECT $1, $2, greatest(now(), stamp + interval '1 microsecond'), $3, site FROM here
    ON CONFLICT (voter, entity, site)
    DO UPDATE SET liked = $3, stamp = greatest(excluded.stamp, vote.stamp + interval '1 microsecond')
)
SELECT (SELECT coalesce(sum(likes), 0) FROM tally WHERE entity = $2) + $3::integer - liked::integer AS likes FROM here;
