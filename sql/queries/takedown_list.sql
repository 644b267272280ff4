-- The blocked domains, newest first.
SELECT domain, reason, created_at, removed, sweep_from IS NOT NULL AS sweeping
FROM blocked_domain ORDER BY created_at DESC, domain;
