# A Prometheus rule file for a scrape job named yatzy. The chart narrows each selector to its own release.
groups:
  - name: yatzy
    rules:
      - alert: YatzyDown
        expr: absent(yatzy_build_info{job="yatzy"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of {{ $labels.job }} answers Prometheus.

      - alert: YatzyReplicaDown
        expr: up{job="yatzy"} == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Replica {{ $labels.instance }} does not answer Prometheus.

      - alert: YatzyServerErrors
        expr: |
          sum by (namespace, job) (rate(yatzy_http_requests_total{job="yatzy", route=~"/v1/.*", status=~"5.."}[5m]))
            / sum by (namespace, job) (rate(yatzy_http_requests_total{job="yatzy", route=~"/v1/.*"}[5m]))
            > 0.01
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of API requests fail with a 5xx status."

      - alert: YatzySlowAdvice
        expr: |
          histogram_quantile(0.99, sum by (namespace, job, le) (
            rate(yatzy_http_request_duration_seconds_bucket{job="yatzy", route="/v1/advice"}[5m])
          )) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The 99th percentile of advice is above 50 ms.

      - alert: YatzySheddingWork
        expr: sum by (namespace, job, work) (rate(yatzy_shed_total{job="yatzy"}[5m])) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Busy workers keep refusing {{ $labels.work }} requests.

      - alert: YatzyDailySecretsDiffer
        expr: count by (namespace, job) (count by (namespace, job, key_id) (yatzy_build_info{job="yatzy"})) > 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Replicas have {{ $value }} daily secrets, and deal different dice.

      # A large table that was never built is no fault, so this needs one that some replica has had.
      - alert: YatzyTableLost
        expr: |
          min by (namespace, job, ruleset) (yatzy_table_ready{job="yatzy"})
            < max by (namespace, job, ruleset) (max_over_time(yatzy_table_ready{job="yatzy"}[6h]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A replica serves {{ $labels.ruleset }} without its table.

      - alert: YatzyChanceTableLost
        expr: |
          min by (namespace, job, ruleset) (yatzy_chance_table_ready{job="yatzy"})
            < max by (namespace, job, ruleset) (max_over_time(yatzy_chance_table_ready{job="yatzy"}[6h]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A replica serves {{ $labels.ruleset }} without its chance table.
