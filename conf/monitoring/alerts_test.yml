# promtool test rules alerts_test.yml
#
# Each site here is well for an hour, with the hiccups that must wake nobody, and then goes wrong. Where two hosts
# repeat the figures of the site, that must not double an alert.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: web
    interval: 1m
    input_series:
      - {series: 'up{job="tidings", instance="a"}', values: 1x30 0 1x28 0x40}
      - {series: 'up{job="another", instance="a"}', values: 0x100}
      - {series: 'tidings_http_requests_total{instance="a", program="site", status="2xx"}', values: 0+900x100}
      - {series: 'tidings_http_requests_total{instance="a", program="site", status="5xx"}', values: 0+1x60 60+100x40}
      - {series: 'tidings_http_request_seconds_bucket{instance="a", route="/", le="0.5"}', values: 0+99x60 5940+50x40}
      - {series: 'tidings_http_request_seconds_bucket{instance="a", route="/", le="1"}', values: 0+100x101}
      - {series: 'tidings_http_request_seconds_bucket{instance="a", route="/", le="+Inf"}', values: 0+100x101}
      - {series: 'tidings_http_request_seconds_bucket{instance="b", route="/admin", le="0.5"}', values: 0x100}
      - {series: 'tidings_http_request_seconds_bucket{instance="b", route="/admin", le="1"}', values: 0+9x100}
      - {series: 'tidings_http_request_seconds_bucket{instance="b", route="/admin", le="+Inf"}', values: 0+9x100}
      - {series: 'tidings_workers_busy{instance="a"}', values: 2x50 16 16 2x7 16x40}
      - {series: 'tidings_workers_max{instance="a"}', values: 16x100}
      - {series: 'tidings_log_lines_total{instance="a", level="error"}', values: 7x50 0x29 1x20}
      - {series: 'tidings_log_lines_total{instance="b", level="warning"}', values: 0+5x100}
      - {series: 'tidings_breaker_open{instance="a", service="redis"}', values: 0x30 1 0x28 1x40}
    promql_expr_test:
      - &none_in_the_first_hour
        expr: count_over_time(ALERTS{alertstate="firing"}[1h])
        eval_time: 1h
        exp_samples: []
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples:
          - {labels: '{alertname="TidingsDown"}', value: 1}
          - {labels: '{alertname="TidingsRequestsFailing"}', value: 1}
          - {labels: '{alertname="TidingsRequestsSlow"}', value: 1}
          - {labels: '{alertname="TidingsWorkersBusy"}', value: 1}
          - {labels: '{alertname="TidingsErrorsLogged"}', value: 1}
          - {labels: '{alertname="TidingsBreakerOpen"}', value: 1}
      - expr: ALERTS{alertname="TidingsErrorsLogged"} # one error is not held against the site for long
        eval_time: 100m
        exp_samples: []
    alert_rule_test:
      - alertname: TidingsRequestsFailing
        eval_time: 90m
        exp_alerts:
          - exp_labels: {instance: a, program: site, severity: critical}
            exp_annotations: {summary: site on a fails 10% of requests}

  - name: stores
    interval: 1m
    input_series:
      - {series: 'tidings_database_up{instance="a"}', values: 1x30 0 1x28 0x120}
      - {series: 'tidings_site_metrics_complete{instance="a"}', values: 1x30 0 1x28 0x120}
      - {series: 'tidings_database_up{instance="b"}', values: 1x180}
      - {series: 'tidings_site_metrics_complete{instance="b"}', values: 1x60 0x120}
      - {series: 'tidings_database_connections{instance="b"}', values: 40x60 95x120}
      - {series: 'tidings_database_connections_max{instance="b"}', values: 100x180}
      - {series: 'tidings_replica_lag_seconds{instance="b"}', values: 0x30 90 0x28 120x120}
      - {series: 'tidings_database_slot_kept_bytes{instance="b"}', values: 1e8x60 6e9x120}
      - {series: 'tidings_redis_up{instance="b", role="master"}', values: 1x30 0 1x28 0x120}
      - {series: 'tidings_redis_lag_seconds{instance="b", role="replica"}', values: 1x60 60+60x120}
      - {series: 'tidings_disk_used_ratio{job="tidings", instance="a", path="/full"}', values: 0.89x60 0.95x120}
      - {series: 'tidings_disk_used_ratio{job="tidings-likes", instance="a", path="/full"}', values: 0.89x60 0.95x120}
      - {series: 'tidings_disk_free_bytes{job="tidings", instance="a", path="/full"}', values: 5000x180}
      - {series: 'tidings_disk_used_ratio{job="tidings", instance="b", path="/filling"}', values: 0.7x180}
      - {series: 'tidings_disk_free_bytes{job="tidings", instance="b", path="/filling"}', values: 9000x60 9000-30x120}
    promql_expr_test:
      - *none_in_the_first_hour
      - expr: *firing
        eval_time: 3h
        exp_samples:
          - {labels: '{alertname="TidingsDatabaseDown"}', value: 1}
          - {labels: '{alertname="TidingsMetricsIncomplete"}', value: 1}
          - {labels: '{alertname="TidingsConnectionsShort"}', value: 1}
          - {labels: '{alertname="TidingsReplicaBehind"}', value: 1}
          - {labels: '{alertname="TidingsSlotKeepsLog"}', value: 1}
          - {labels: '{alertname="TidingsRedisDown"}', value: 1}
          - {labels: '{alertname="TidingsRedisBehind"}', value: 1}
          - {labels: '{alertname="TidingsDiskNearlyFull"}', value: 1}
          - {labels: '{alertname="TidingsDiskFilling"}', value: 1}
    alert_rule_test:
      - alertname: TidingsDiskNearlyFull
        eval_time: 3h
        exp_alerts:
          - exp_labels: {instance: a, path: /full, severity: critical}
            exp_annotations: {summary: /full on a is 95% full}

  - name: jobs
    interval: 1m
    input_series:
      - {series: 'tidings_job_stopped{instance="a", name="rank"}', values: 0x60 1x40}
      - {series: 'tidings_job_stopped{instance="b", name="rank"}', values: 0x60 1x40}
      - {series: 'tidings_job_failing{instance="a", name="thumbs"}', values: 0x30 1x5 0x23 1x40}
      - {series: 'tidings_job_log_lines_total{instance="a", level="error"}', values: 3x90 4x10}
      - {series: 'tidings_job_log_lines_total{instance="b", level="error"}', values: 3x90 4x10}
      - {series: 'tidings_poll_overdue_seconds{instance="a", tier="low"}', values: 900x60 2000x40}
      - {series: 'tidings_sources{instance="a", tier="high"}', values: 2x100}
      - {series: 'tidings_sources{instance="a", tier="low"}', values: 98x100}
      - {series: 'tidings_sources_failing{instance="a", tier="high"}', values: 2x100}
      - {series: 'tidings_sources_failing{instance="a", tier="low"}', values: 8x60 60x40}
      - {series: 'tidings_sources_silent{instance="a", tier="low"}', values: 4x60 5x40}
      - {series: 'tidings_newest_article_age_seconds{instance="a"}', values: 39600+60x100}
      - {series: 'tidings_queue_age_seconds{instance="a", queue="inbox"}', values: 2x60 1000+100x40}
      - {series: 'tidings_queue_age_seconds{instance="a", queue="send.email"}', values: 9000x100}
      - {series: 'tidings_queue_tasks{instance="a", queue="inbox", state="dead"}', values: 2x60 3x40}
      - {series: 'tidings_queue_tasks{instance="a", queue="inbox", state="ready"}', values: 0+9x100}
    promql_expr_test:
      - *none_in_the_first_hour
      - expr: *firing
        eval_time: 100m
        exp_samples:
          - {labels: '{alertname="TidingsJobStopped"}', value: 1}
          - {labels: '{alertname="TidingsJobFailing"}', value: 1}
          - {labels: '{alertname="TidingsJobErrorsLogged"}', value: 1}
          - {labels: '{alertname="TidingsPollsOverdue"}', value: 1}
          - {labels: '{alertname="TidingsSourcesFailing"}', value: 1}
          - {labels: '{alertname="TidingsSourcesGoneSilent"}', value: 1}
          - {labels: '{alertname="TidingsNoNewArticles"}', value: 1}
          - {labels: '{alertname="TidingsQueueStuck"}', value: 1}
          - {labels: '{alertname="TidingsDeadLetters"}', value: 1}
    alert_rule_test:
      - alertname: TidingsJobStopped
        eval_time: 100m
        exp_alerts:
          - exp_labels: {name: rank, severity: critical}
            exp_annotations: {summary: The job rank has stopped}

  - name: deliveries
    interval: 1m
    input_series:
      - {series: 'tidings_delivery_backlog{instance="a", channel="email"}', values: 5000x180}
      - {series: 'tidings_deliveries_total{instance="a", channel="email", result="sent"}', values: 0+50x60 3000x120}
      - {series: 'tidings_delivery_backlog{instance="a", channel="fcm"}', values: 5000x180}
      - {series: 'tidings_deliveries_total{instance="a", channel="fcm", result="sent"}', values: 0+100x180}
      - {series: 'tidings_deliveries_total{instance="a", channel="fcm", result="failed"}', values: 0+2x60 120+50x120}
      - {series: 'tidings_deliveries_total{instance="a", channel="webpush", result="failed"}', values: 0x30 2x150}
      - {series: 'tidings_providers_paused{instance="a", channel="gateway"}', values: 0x30 1 1 0x27 1x120}
      - {series: 'tidings_providers_paused{instance="a", channel="webpush"}', values: 1x180}
      - {series: 'tidings_campaigns_paused{instance="a", channel="email"}', values: 0x60 1x120}
    promql_expr_test:
      - *none_in_the_first_hour
      - expr: *firing
        eval_time: 3h
        exp_samples:
          - {labels: '{alertname="TidingsDeliveriesStalled"}', value: 1}
          - {labels: '{alertname="TidingsDeliveriesFailing"}', value: 1}
          - {labels: '{alertname="TidingsProviderPaused"}', value: 1}
          - {labels: '{alertname="TidingsCampaignPaused"}', value: 1}

  - name: likes
    interval: 1m
    input_series:
      - {series: 'tidings_likes_database_up{instance="b"}', values: 1x30 0 1x28 0x40}
      - {series: 'tidings_likes_replication_receiving{instance="a", peer="east"}', values: 1x30 0x4 1x65}
      - {series: 'tidings_likes_replication_sending{instance="a", peer="east"}', values: 1x60 0x40}
      - {series: 'tidings_likes_replication_lag_seconds{instance="a", peer="east"}', values: 0x60 60+60x40}
      - {series: 'tidings_likes_replication_lost{instance="a", peer="east"}', values: 0x80 1x20}
    promql_expr_test:
      - *none_in_the_first_hour
      - expr: *firing
        eval_time: 90m
        exp_samples:
          - {labels: '{alertname="TidingsLikesDatabaseDown"}', value: 1}
          - {labels: '{alertname="TidingsLikesLinkDown"}', value: 1}
          - {labels: '{alertname="TidingsLikesBehind"}', value: 1}
          - {labels: '{alertname="TidingsLikesPeerLost"}', value: 1}
