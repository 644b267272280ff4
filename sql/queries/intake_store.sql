-- Stores what source $1 lists: new articles, which have no id yet, and edits, which apply only to the version of the
-- row that was read. Gives the number of edits applied, and every id. Lists arrive as lines.
WITH item AS (
    SELECT * FROM unnest($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21,
                         $22, $23, $24, $25, $26, $27, $28, $29) WITH ORDINALITY
    AS item (id, version, changed, published_at, publisher_id, origin_id, origin_rank, url_key, content_key, url, title,
             summary, author, language, image_url, content, regions, labels_lines, ruled_lines, stated, sourced_lines,
             hinted_lines, guessed_lines, tags, media, guid_key, item_key, alias, position)
), numbered AS (
    SELECT coalesce(id, nextval('article_id_seq')) AS article_id, item.*,
           string_to_array(labels_lines, E'\n') AS labels, string_to_array(ruled_lines, E'\n') AS ruled,
           string_to_array(sourced_lines, E'\n') AS sourced, string_to_array(hinted_lines, E'\n') AS hinted,
           string_to_array(guessed_lines, E'\n') AS guessed
    FROM item
), added AS (
    INSERT INTO article (id, published_at, publisher_id, origin_id, origin_rank, url_key, content_key, url, title,
                         summary, author, language, image_url, content, regions, tags, media, labels, ruled, stated,
                         sourced, hinted, guessed, categories)
    SELECT article_id, published_at, publisher_id, origin_id, origin_rank, url_key, content_key, url, title, summary,
           author, language, image_url, content, string_to_array(regions, E'\n'), string_to_array(tags, E'\n'),
           string_to_array(media, E'\n'), labels, ruled, stated, sourced, hinted, guessed,
           article_categories(NULL, ruled, stated, sourced, hinted, guessed)
    FROM numbered WHERE id IS NULL
    ORDER BY url_key -- so that two batches with the same new addresses cannot deadlock
), edited AS (
    UPDATE article
    SET publisher_id = item.publisher_id, origin_id = item.origin_id, origin_rank = item.origin_rank,
        url_key = item.url_key, content_key = item.content_key, url = item.url, title = item.title,
        summary = item.summary, author = item.author, language = item.language, image_url = item.image_url,
        content = item.content, regions = string_to_array(item.regions, E'\n'),
        tags = string_to_array(item.tags, E'\n'), media = string_to_array(item.media, E'\n'), labels = item.labels,
        ruled = item.ruled, stated = item.stated, sourced = item.sourced, hinted = item.hinted, guessed = item.guessed,
        categories = article_categories(corrected, item.ruled, item.stated, item.sourced, item.hinted, item.guessed)
    FROM numbered AS item
    WHERE article.id = ANY ($2) AND article.id = item.id AND item.changed AND article.xmin::text::bigint = item.version
    RETURNING article.id
), listed AS (
    INSERT INTO listing (article_id, source_id, guid_key, item_key)
    SELECT article_id, $1, guid_key, item_key FROM numbered
    ON CONFLICT (article_id, source_id) DO UPDATE SET guid_key = excluded.guid_key, item_key = excluded.item_key
), aliased AS (
    INSERT INTO article_alias (url_key, article_id) SELECT alias, id FROM item WHERE alias IS NOT NULL
    ON CONFLICT DO NOTHING
)
SELECT count(*) AS updated, ARRAY(SELECT article_id FROM numbered ORDER BY position) AS ids FROM edited;
