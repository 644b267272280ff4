-- Where the rules are yet to be applied from. Until the transaction ends they cannot change, nor another sweep begin.
SELECT sweep_from FROM topic_sweep WHERE one AND sweep_from IS NOT NULL FOR UPDATE;
