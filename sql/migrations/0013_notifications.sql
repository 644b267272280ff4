-- Subscribers, campaigns and deliveries.
SELECT;
