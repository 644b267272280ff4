-- Batch $1, which nobody else can change until the transaction ends.
SELECT marks FROM batch WHERE id = $1 FOR NO KEY UPDATE;
