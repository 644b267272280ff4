-- Source $1 wants the topic $4 from the hub $2, of site $3. $5 is the callback's token and $6 the secret.
INSERT INTO subscription (source_id, hub, hub_site, topic, token, secret)
SELECT id, $2, $3, $4, $5, $6 FROM source WHERE id = $1 AND state = 'active';
