-- Does $2 (pin, unpin, hide or show) to story $1.
SELECT story_mark($1, $2);
