-- The likes that have been added to attention_hour, so that `tidings likes sync` adds only what has changed.
-- Rows go as their hour leaves its window.
CREATE TABLE like_hour (
    hour       timestamptz NOT NULL,
    article_id bigint NOT NULL,
    likes      bigint NOT NULL,
    PRIMARY KEY (hour, article_id)
);
