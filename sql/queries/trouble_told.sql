-- The operator has been told of the troubles $1. One that has eased is not news again until it is worse than it was.
UPDATE trouble
SET told_at = now(), told_severity = CASE WHEN severity = 0 THEN 0 ELSE greatest(severity, told_severity) END
WHERE key = ANY ($1);
