-- The board of view $1, the trending one if $2.
SELECT stories, scores, owners FROM story_board WHERE view = $1 AND trending = $2;
