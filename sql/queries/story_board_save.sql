-- Sets the board of view $1, the trending one if $2.
INSERT INTO story_board (view, trending, stories, scores, owners) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (view, trending) DO UPDATE SET stories = $3, scores = $4, owners = $5;
