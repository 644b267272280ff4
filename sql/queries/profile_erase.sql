-- Removes profile $1, and its code with it.
DELETE FROM reader WHERE key = $1;
