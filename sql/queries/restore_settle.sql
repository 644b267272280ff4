-- What a restored site must not take on trust: that Redis matches it, that its jobs run, and that the messages which
-- were waiting when the backup was made have not been sent since. Gives the number of campaigns that it pauses.
WITH unheard AS (DELETE FROM outbox), unbuilt AS (UPDATE deployment SET token = NULL), unseen AS (DELETE FROM heartbeat),
paused AS (
    UPDATE campaign SET state = 'paused', why_paused = 'restored from a backup; some of it may have been sent since'
    WHERE kind IN ('campaign', 'alert')
      AND id IN (SELECT id FROM campaign_shown WHERE shown_state = 'sending')
    RETURNING 1
)
SELECT count(*) FROM paused;
