-- The $1 articles that were last left without a picture or are waiting to be tried again, and why.
SELECT * FROM (
    SELECT DISTINCT ON (article.id) article.id, url, image_url, result, state = 'delayed' AS will_retry, state_at
    FROM unnest('{delayed,done,dead}'::text[]) AS states (name),
         LATERAL (SELECT task.id AS task_id, state, state_at, result, bare.*
                  FROM task, LATERAL (SELECT id, url, image_url FROM article WHERE id = subject AND thumbnail IS NULL
                                      OFFSET 0) AS bare
                  WHERE queue = 'thumbs' AND state = states.name AND result IS NOT NULL
                  ORDER BY state_at DESC LIMIT $1) AS article
    ORDER BY article.id, task_id DESC
) AS latest
ORDER BY state_at DESC, id DESC LIMIT $1;
