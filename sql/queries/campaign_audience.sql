-- The audience on channel $1 of an alert if $2, for the regions $3, topics $4 and fields $5, and the first in it.
-- Past $6 subscribers, it is counted in 200 stretches that are spread evenly over their ids, which may have wide gaps.
WITH extent AS (
    SELECT low, width, CASE WHEN many THEN 200 ELSE 1 END AS parts,
           CASE WHEN many THEN $6 / 200 ELSE width END AS looked_at
    FROM (SELECT min(id) AS low, max(id) - min(id) + 1 AS width FROM subscriber) AS ids,
         (SELECT (SELECT id FROM subscriber ORDER BY id OFFSET $6 LIMIT 1) IS NOT NULL AS many OFFSET 0) AS size
)
SELECT round(sum(found.people) * max(width) / max(parts * looked_at))::bigint AS audience,
       bool_or(parts > 1) AS estimated, min(found.first_id) AS first_id
FROM extent, generate_series(0, parts - 1) AS part, LATERAL (
    SELECT count(*) FILTER (WHERE fits) AS people, min(id) FILTER (WHERE fits) AS first_id
    FROM (SELECT id, state = 'active' AND kind = channel_audience($1) AND subscriber_fits(subscriber, $2, $3, $4, $5)
                     AS fits
          FROM subscriber
          WHERE id >= low + part * width / parts AND id < low + part * width / parts + looked_at) AS stretch
) AS found;
