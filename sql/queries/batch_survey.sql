-- Which of the queues $1 may have work, and the campaigns that are paused.
SELECT ARRAY(SELECT name FROM unnest($1) AS name
             WHERE (SELECT true FROM task WHERE queue = name AND state IN ('ready', 'leased') LIMIT 1)
                OR (SELECT true FROM task WHERE queue = name AND state = 'delayed' AND state_at <= now()
                    LIMIT 1)) AS busy,
       ARRAY(SELECT id FROM campaign WHERE state = 'paused') AS paused;
