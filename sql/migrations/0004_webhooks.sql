-- Publishers' webhook secrets.
SELECT;
