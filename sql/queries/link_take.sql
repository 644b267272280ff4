-- The link of source $1 whose turn it is. The attempt counts now, in case it is this page that stops the poller.
UPDATE source_link SET attempts = attempts + 1
FROM set_config('synchronous_commit', 'off', true)
WHERE id = (SELECT id FROM source_link WHERE source_id = $1 AND due_at <= now() ORDER BY due_at, id LIMIT 1)
RETURNING id, key, role, depth, url, stated_at, title, image, attempts, redirects, etag, last_modified, body_key;
