-- Looks for what is wrong, as machine $1: among the jobs $2, which may be silent for $3 milliseconds; with $4, among
-- single sources; and among its disks, which have the keys $5, the words $6, and are $7 percent full where $8 is the
-- limit. What was found before and is not now is mended.
WITH found (key, kind, machine, words, severity, patience) AS (
    SELECT 'job ' || name, 'job', NULL,
           CASE WHEN NOT stopped THEN format('The job "%s" keeps failing: %s', name, problem)
                WHEN seen_at IS NULL THEN format('The job "%s" has never run', name)
                ELSE format('The job "%s" has not run since %s', name, to_char(seen_at, 'YYYY-MM-DD HH24:MI "UTC"'))
           END,
           1 + stopped::integer, CASE WHEN stopped THEN interval '0' ELSE interval '10 minutes' END
    FROM job_silences($2, $3) WHERE stopped OR problem IS NOT NULL
    UNION ALL
    -- It is worse each time that the room above the limit is halved, and mended only once it is clear of the limit.
    SELECT key, 'disk', $1, words, 1 + (percent >= 100 - (100 - $8) / 2)::integer
                                     + (percent >= 100 - (100 - $8) / 4)::integer, interval '0'
    FROM unnest($5, $6, $7) AS disk (key, words, percent)
    WHERE percent >= $8 - CASE WHEN EXISTS (SELECT FROM trouble WHERE key = disk.key AND severity > 0) THEN 2 ELSE 0 END
    UNION ALL
    SELECT 'polls', 'polls', NULL, format('%s of %s sources have been failing for over an hour', failing, active), 1,
           interval '0'
    FROM (SELECT count(*) AS active,
                 count(*) FILTER (WHERE failures > 0 AND succeeded_at < now() - interval '1 hour') AS failing
          FROM source WHERE state = 'active' AND kind <> 'webhook'
                        AND succeeded_at > (SELECT max(succeeded_at) - interval '30 days' FROM source)) AS lately
    WHERE failing >= 3 AND 2 * failing > active
    UNION ALL
    SELECT 'source ' || id, 'source', NULL,
           format('%s (publisher %s, source %s) %s', (SELECT name FROM publisher WHERE id = publisher_id), publisher_id,
                  id, CASE WHEN silence = 'quiet'
                           THEN 'has had nothing new since ' || to_char(to_timestamp(history[1]), 'YYYY-MM-DD')
                           WHEN succeeded_at IS NULL THEN format('has never been read: %s', result)
                           ELSE format('has not been read since %s: %s', to_char(succeeded_at, 'YYYY-MM-DD'), result)
                      END),
           1, interval '0'
    FROM source, source_silence(source) AS silence WHERE $4 AND silence IS NOT NULL
), mended AS (
    UPDATE trouble SET severity = 0
    WHERE severity > 0 AND coalesce(machine, $1) = $1 AND key NOT IN (SELECT key FROM found)
), forgotten AS ( -- after a day, since when sources were last told of sets their pace
    DELETE FROM trouble
    WHERE severity = 0 AND told_severity = 0 AND coalesce(told_at < now() - interval '1 day', true)
      AND key NOT IN (SELECT key FROM found)
)
INSERT INTO trouble AS old (key, kind, machine, words, severity, due_at)
SELECT key, kind, machine, words, severity, now() + patience FROM found
WHERE NOT EXISTS (SELECT FROM trouble WHERE (key, words, severity) = (found.key, found.words, found.severity))
ON CONFLICT (key) DO UPDATE
SET words = excluded.words, severity = excluded.severity,
    due_at = CASE WHEN old.severity = 0 THEN excluded.due_at ELSE least(old.due_at, excluded.due_at) END;
