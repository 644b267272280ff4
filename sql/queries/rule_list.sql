-- Every rule, the newest first.
SELECT id, publisher_id, url, title, tag, author, category, label, drops FROM topic_rule ORDER BY id DESC;
