-- Search.
SELECT;
