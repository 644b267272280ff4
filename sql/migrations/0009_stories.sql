-- Stories and their ranks.
SELECT;
