-- Retention and takedown.
SELECT;
