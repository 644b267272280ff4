-- How many of the jobs $1 have been silent for more than $2 milliseconds.
SELECT count(*) FROM job_silences($1, $2) WHERE stopped;
