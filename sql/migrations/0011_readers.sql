-- Readers' profiles.
SELECT;
