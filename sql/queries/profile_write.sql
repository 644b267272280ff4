-- Stores the profile whose key is $1.
UPDATE reader
SET followed_topics = $2, followed_publishers = $3, followed_words = $4, muted_topics = $5, muted_publishers = $6,
    muted_words = $7, languages = $8, saved = $9, opened = $10, learns = $11, taste_names = $12, taste_weights = $13,
    taste_at = $14
WHERE key = $1;
