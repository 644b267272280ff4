-- The $1 voters with the most likes since $2.
SELECT voter, count(*) AS likes FROM standing WHERE liked AND stamp >= coalesce($2, '-infinity')
GROUP BY voter ORDER BY likes DESC, voter LIMIT $1;
