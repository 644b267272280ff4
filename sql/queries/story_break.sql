-- Marks story $1 as breaking until $2.
INSERT INTO story (id, broke_at, breaking_until) VALUES ($1, now(), $2)
ON CONFLICT (id) DO UPDATE
SET broke_at = coalesce(story.broke_at, now()), breaking_until = greatest(story.breaking_until, $2);
