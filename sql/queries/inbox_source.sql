-- What ingesting a push needs of source $1.
SELECT publisher_id, kind = 'webhook' AS is_webhook, url, timezone, guids_suspect FROM source WHERE id = $1;
