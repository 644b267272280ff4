-- Copies of the job take turns, each reading the likes only once it is its turn.
LOCK like_hour IN EXCLUSIVE MODE;
