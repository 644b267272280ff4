-- What holds each channel up.
SELECT channel,
       (SELECT count(*) FROM provider WHERE split_part(name, ':', 1) = channel AND paused_until > now())
           AS providers_paused,
       (SELECT count(*) FROM campaign
        WHERE state = 'paused' AND campaign.channel = channels.channel AND why_paused IS NOT NULL) AS campaigns_paused
FROM unnest('{email,webpush,fcm,gateway}'::text[]) AS channels (channel);
