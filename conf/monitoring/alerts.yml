# Alert rules for Tidings. alerts_test.yml tests them: promtool test rules alerts_test.yml
# Every web host shows the same figures for the site as a whole, so those rules take `max without (instance)`.
groups:
  - name: tidings-web
    rules:
      - alert: TidingsDown
        expr: up{job=~"tidings.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} on {{ $labels.instance }} does not answer Prometheus"

      - alert: TidingsRequestsFailing
        expr: |
          sum without (route, status) (rate(tidings_http_requests_total{status="5xx"}[5m]))
          / sum without (route, status) (rate(tidings_http_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.program }} on {{ $labels.instance }} fails {{ $value | humanizePercentage }} of requests"

      - alert: TidingsRequestsSlow
        expr: |
          histogram_quantile(0.95, sum without (route) (
            rate(tidings_http_request_seconds_bucket{route!~"/admin|/api|/metrics"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.program }} on {{ $labels.instance }} takes over half a second for one request in twenty"

      - alert: TidingsWorkersBusy
        expr: avg_over_time(tidings_workers_busy[10m]) / tidings_workers_max > 0.8 and tidings_workers_max > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.program }} on {{ $labels.instance }} keeps nearly all its processes busy"

      - alert: TidingsErrorsLogged
        expr: increase(tidings_log_lines_total{level="error"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.program }} on {{ $labels.instance }} has logged errors"

      - alert: TidingsBreakerOpen
        expr: tidings_breaker_open == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is doing without {{ $labels.service }}"

  - name: tidings-stores
    rules:
      - alert: TidingsDatabaseDown
        expr: tidings_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the PostgreSQL primary"

      - alert: TidingsMetricsIncomplete
        expr: tidings_site_metrics_complete == 0 and tidings_database_up == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot read all the site's figures, so other alerts may be blind"

      - alert: TidingsConnectionsShort
        expr: max without (instance) (tidings_database_connections / tidings_database_connections_max) > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "PostgreSQL has few connections left"

      - alert: TidingsReplicaBehind
        expr: tidings_replica_lag_seconds > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The replica of {{ $labels.instance }} is {{ $value | humanizeDuration }} behind"

      - alert: TidingsSlotKeepsLog
        expr: max without (instance) (tidings_database_slot_kept_bytes) > 5e9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A replication slot keeps {{ $value | humanize }}B of log on the primary's disk"

      - alert: TidingsRedisDown
        expr: tidings_redis_up == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the Redis {{ $labels.role }}"

      - alert: TidingsRedisBehind
        expr: tidings_redis_lag_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The feeds in the Redis {{ $labels.role }} of {{ $labels.instance }} are out of date"

      - alert: TidingsDiskNearlyFull
        expr: max without (job) (tidings_disk_used_ratio) > 0.9
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.path }} on {{ $labels.instance }} is {{ $value | humanizePercentage }} full"

      - alert: TidingsDiskFilling
        expr: |
          min without (job) (predict_linear(tidings_disk_free_bytes[6h], 86400)) < 0
          and max without (job) (tidings_disk_used_ratio) > 0.6
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.path }} on {{ $labels.instance }} will be full within a day at this rate"

  - name: tidings-jobs
    rules:
      - alert: TidingsJobStopped
        expr: max without (instance) (tidings_job_stopped) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The job {{ $labels.name }} has stopped"

      - alert: TidingsJobFailing
        expr: max without (instance) (tidings_job_failing) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The job {{ $labels.name }} keeps failing; `tidings status` says why"

      - alert: TidingsJobErrorsLogged
        expr: max without (instance) (increase(tidings_job_log_lines_total{level="error"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Jobs have logged errors"

      - alert: TidingsPollsOverdue
        expr: max without (instance) (tidings_poll_overdue_seconds) > 1800
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Sources of the {{ $labels.tier }} tier wait over half an hour for their poll"

      - alert: TidingsSourcesFailing
        expr: |
          max without (instance) (sum without (tier) (tidings_sources_failing) / sum without (tier) (tidings_sources))
          > 0.25
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the sources are failing"

      - alert: TidingsSourcesGoneSilent
        expr: max without (instance) (sum without (tier) (delta(tidings_sources_silent[1d]))) > 0
        labels: {severity: info}
        annotations:
          summary: "More sources have gone silent; `tidings watch` lists them"

      - alert: TidingsNoNewArticles
        expr: max without (instance) (tidings_newest_article_age_seconds) > 12 * 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "No article has come for {{ $value | humanizeDuration }}"

      - alert: TidingsQueueStuck
        expr: max without (instance) (tidings_queue_age_seconds{queue!~"send.*"}) > 1800
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The next task of the queue {{ $labels.queue }} is {{ $value | humanizeDuration }} old"

      - alert: TidingsDeadLetters
        expr: max without (instance) (delta(tidings_queue_tasks{state="dead"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Tasks of the queue {{ $labels.queue }} were given up; see `tidings queue failed`"

  - name: tidings-deliveries
    rules:
      - alert: TidingsDeliveriesStalled
        expr: |
          max without (instance) (tidings_delivery_backlog) > 0
          unless max without (instance) (sum without (result) (increase(tidings_deliveries_total[15m]))) > 0
        for: 1h15m
        labels: {severity: warning}
        annotations:
          summary: "Messages wait for {{ $labels.channel }}, and none is leaving"

      - alert: TidingsDeliveriesFailing
        expr: |
          max without (instance) (
            sum without (result) (increase(tidings_deliveries_total{result=~"failed|unknown"}[30m])) > 10
            and sum without (result) (increase(tidings_deliveries_total{result=~"failed|unknown"}[30m]))
                / sum without (result) (increase(tidings_deliveries_total{result!="skipped"}[30m])) > 0.1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over a tenth of the messages by {{ $labels.channel }} fail"

      - alert: TidingsProviderPaused
        expr: max without (instance) (avg_over_time(tidings_providers_paused{channel!="webpush"}[15m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The provider of {{ $labels.channel }} keeps refusing"

      - alert: TidingsCampaignPaused
        expr: max without (instance) (tidings_campaigns_paused) > 0
        labels: {severity: warning}
        annotations:
          summary: "A campaign by {{ $labels.channel }} has paused itself, for bounces or complaints"

  - name: tidings-likes
    rules:
      - alert: TidingsLikesDatabaseDown
        expr: tidings_likes_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The Like service on {{ $labels.instance }} cannot reach its database"

      - alert: TidingsLikesLinkDown
        expr: tidings_likes_replication_receiving * tidings_likes_replication_sending == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Votes do not flow both ways between {{ $labels.instance }} and {{ $labels.peer }}"

      - alert: TidingsLikesBehind
        expr: tidings_likes_replication_lag_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.peer }} has lacked votes of {{ $labels.instance }} for {{ $value | humanizeDuration }}"

      - alert: TidingsLikesPeerLost
        expr: tidings_likes_replication_lost == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.peer }} was cut off from {{ $labels.instance }}, and must be linked afresh"
