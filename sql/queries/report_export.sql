-- Up to $2 sources after the id $1, as `tidings publisher export` has them. The columns are OPML's attributes.
SELECT source.id, CASE kind WHEN 'feed' THEN 'rss' ELSE kind END AS type, coalesce(title, name) AS text,
       source.url AS "xmlUrl", title, name AS publisher, publisher.url AS "htmlUrl", region, category,
       CASE WHEN tier_pinned THEN tier END AS tier, timezone, nullif(kind, 'feed') AS "sourceKind",
       recipe AS "sourceOptions"
FROM source JOIN publisher ON publisher.id = publisher_id
WHERE source.id > $1 AND state <> 'retired' AND kind <> 'webhook'
ORDER BY source.id LIMIT $2;
