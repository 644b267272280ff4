-- Whether source $1 lists the article at the address with the key $2, and did before the walk that led to link $3.
SELECT count(*)
FROM article JOIN listing ON listing.article_id = article.id AND listing.source_id = $1
WHERE article.id = ANY (ARRAY(SELECT id FROM article WHERE url_key = $2
                              UNION ALL SELECT article_id FROM article_alias WHERE url_key = $2))
  AND first_seen_at < coalesce((SELECT walk_began_at FROM source_link WHERE id = $3), 'infinity');
