-- Records that voter $1 likes entity $2, or not ($3), and gives its count.
SELECT vote_cast($1, $2, $3, $4, $5, $6) AS likes;
