-- Has outbox rows written for the deployment named $1.
SELECT outbox_register($1);
