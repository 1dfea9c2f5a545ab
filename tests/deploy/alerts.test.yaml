# For `promtool test rules`.
rule_files: [../../helm/yatzy/files/alerts.yaml]
tests:
  - name: one replica stops, then the other
    interval: 1m
    input_series:
      - {series: 'yatzy_build_info{job="yatzy", instance="a"}', values: 1x4 stale}
      - {series: 'yatzy_build_info{job="yatzy", instance="b"}', values: 1x29 stale}
      - {series: 'yatzy_build_info{job="other", instance="c"}', values: 1x60}
      - {series: 'up{job="yatzy", instance="a"}', values: 1x4 0x55}
      - {series: 'up{job="yatzy", instance="b"}', values: 1x29 0x30}
    alert_rule_test:
      - {alertname: YatzyReplicaDown, eval_time: 15m}
      - alertname: YatzyReplicaDown
        eval_time: 21m
        exp_alerts:
          - exp_labels: {severity: warning, job: yatzy, instance: a}
            exp_annotations: {summary: Replica a does not answer Prometheus.}
      - {alertname: YatzyDown, eval_time: 33m}
      - alertname: YatzyDown
        eval_time: 36m
        exp_alerts:
          - exp_labels: {severity: critical, job: yatzy}
            exp_annotations: {summary: No replica of yatzy answers Prometheus.}

  - name: server errors rise from 0.5% to 5%, while probes and clients' mistakes do not hide or add to them
    interval: 1m
    input_series:
      - {series: 'yatzy_http_requests_total{job="yatzy", route="/v1/advice", status="200"}', values: 0+695x30 21500+650x30}
      - {series: 'yatzy_http_requests_total{job="yatzy", route="/v1/advice", status="422"}', values: 0+300x61}
      - {series: 'yatzy_http_requests_total{job="yatzy", route="/v1/advice", status="500"}', values: 0+5x30 200+50x30}
      - {series: 'yatzy_http_requests_total{job="yatzy", route="/readyz", status="200"}', values: 0+9000x61}
    alert_rule_test:
      - {alertname: YatzyServerErrors, eval_time: 30m}
      - alertname: YatzyServerErrors
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical, job: yatzy}
            exp_annotations: {summary: 5% of API requests fail with a 5xx status.}

  - name: advice slows down, and simulations were always slow
    interval: 1m
    input_series:
      - {series: 'yatzy_http_request_duration_seconds_bucket{job="yatzy", route="/v1/advice", le="0.05"}', values: 0+100x30 3090+90x30}
      - {series: 'yatzy_http_request_duration_seconds_bucket{job="yatzy", route="/v1/advice", le="0.1"}', values: 0+100x61}
      - {series: 'yatzy_http_request_duration_seconds_bucket{job="yatzy", route="/v1/advice", le="+Inf"}', values: 0+100x61}
      - {series: 'yatzy_http_request_duration_seconds_bucket{job="yatzy", route="/v1/simulations", le="+Inf"}', values: 0+100x61}
    alert_rule_test:
      - {alertname: YatzySlowAdvice, eval_time: 30m}
      - alertname: YatzySlowAdvice
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, job: yatzy}
            exp_annotations: {summary: The 99th percentile of advice is above 50 ms.}

  - name: one burst of batches, and a steady excess of simulations
    interval: 1m
    input_series:
      - {series: 'yatzy_shed_total{job="yatzy", work="batch"}', values: 0 500x30}
      - {series: 'yatzy_shed_total{job="yatzy", work="simulation"}', values: 0+30x30}
    alert_rule_test:
      - {alertname: YatzySheddingWork, eval_time: 10m}
      - alertname: YatzySheddingWork
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: yatzy, work: simulation}
            exp_annotations: {summary: Busy workers keep refusing simulation requests.}

  - name: versions may differ, secrets may not
    interval: 1m
    input_series:
      - {series: 'yatzy_build_info{job="yatzy", instance="a", version="1", key_id="k"}', values: 1x30}
      - {series: 'yatzy_build_info{job="yatzy", instance="b", version="2", key_id="k"}', values: 1x30}
      - {series: 'yatzy_build_info{job="yatzy", instance="c", version="2", key_id="x"}', values: _x15 1x15}
    alert_rule_test:
      - {alertname: YatzyDailySecretsDiffer, eval_time: 14m}
      - alertname: YatzyDailySecretsDiffer
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical, job: yatzy}
            exp_annotations: {summary: "Replicas have 2 daily secrets, and deal different dice."}

  - name: a new replica lacks a table that the old one had, and another was never built
    interval: 1m
    input_series:
      - {series: 'yatzy_table_ready{job="yatzy", instance="old", ruleset="maxi-yatzy"}', values: 1x19 stale}
      - {series: 'yatzy_table_ready{job="yatzy", instance="new", ruleset="maxi-yatzy"}', values: _x20 0x30}
      - {series: 'yatzy_table_ready{job="yatzy", instance="new", ruleset="maxi-yatzy-75"}', values: 0x50}
    alert_rule_test:
      - {alertname: YatzyTableLost, eval_time: 30m}
      - alertname: YatzyTableLost
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, job: yatzy, ruleset: maxi-yatzy}
            exp_annotations: {summary: A replica serves maxi-yatzy without its table.}

  - name: one replica loses a chance table that another keeps, and a second was never built
    interval: 1m
    input_series:
      - {series: 'yatzy_chance_table_ready{job="yatzy", instance="a", ruleset="yatzy"}', values: 1x50}
      - {series: 'yatzy_chance_table_ready{job="yatzy", instance="b", ruleset="yatzy"}', values: 1x19 0x30}
      - {series: 'yatzy_chance_table_ready{job="yatzy", instance="b", ruleset="yahtzee"}', values: 0x50}
    alert_rule_test:
      - {alertname: YatzyChanceTableLost, eval_time: 30m}
      - alertname: YatzyChanceTableLost
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, job: yatzy, ruleset: yatzy}
            exp_annotations: {summary: A replica serves yatzy without its chance table.}
