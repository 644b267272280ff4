-- The arguments are those of task_claim().
SELECT id, subject, attempts, label, payload, claimed_by FROM task_claim($1, $2, $3, $4, $5, $6, $7, $8) ORDER BY id;
