-- The jobs $1, of which one that is silent for $2 milliseconds has stopped.
SELECT name, seconds AS job_silent_seconds, stopped::integer AS job_stopped,
       (problem IS NOT NULL)::integer AS job_failing
FROM job_silences($1, $2);
