# A Prometheus for one site. Take these parts into your own prometheus.yml.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

# List each web host itself, not a balancer or a cache in front of them: each has its own counts. Under a sub-path, put
# that before both paths. From another machine, set metrics.key, and add to both jobs:
#
#   scheme: https
#   authorization:
#     credentials_file: /etc/prometheus/tidings.key
scrape_configs:
  - job_name: tidings
    metrics_path: /metrics
    static_configs:
      - targets: ["127.0.0.1:80"]

  # Leave this out if you do not run the Like service.
  - job_name: tidings-likes
    metrics_path: /likes/metrics
    static_configs:
      - targets: ["127.0.0.1:80"]
